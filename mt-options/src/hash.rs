//! The project's one hash.

use std::hash::{Hash, Hasher};

/// FNV-1a, which unlike the standard hasher is the same in every Rust version. Names of tests
/// and of files depend on it.
pub struct StableHasher(u64);

impl StableHasher {
    fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    /// A hash that may be stored.
    pub fn of_text(text: &str) -> u64 {
        let mut hasher = Self::new();
        hasher.write(text.as_bytes());
        hasher.finish()
    }

    /// A hash that holds among the processes of one binary.
    pub fn of_value(value: &(impl Hash + ?Sized)) -> u64 {
        let mut hasher = Self::new();
        value.hash(&mut hasher);
        hasher.finish()
    }
}

impl Hasher for StableHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        for byte in bytes {
            self.0 = (self.0 ^ *byte as u64).wrapping_mul(0x100_0000_01b3);
        }
    }
}
