//! The hooks that LLVM's SanitizerCoverage calls, and a safe view of what they saw.
//!
//! `cargo metamorphic fuzz` compiles this one file with the user's compiler and links it in, so
//! it must not have dependencies. It is the only crate of the project with `unsafe`.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

/// This file, for the tool to compile.
pub const SOURCE: &str = include_str!("lib.rs");

const MOST_COMPARISONS: usize = 4_096;
const LONGEST_OPERAND: usize = 64;

/// Two operands that differed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Comparison {
    Numbers { left: u64, right: u64, bytes: usize },
    Bytes(Vec<u8>, Vec<u8>),
}

/// The address and length of each module's counters, which live as long as the process.
static COUNTERS: Mutex<Vec<(usize, usize)>> = Mutex::new(Vec::new());
static IS_TRACING: AtomicBool = AtomicBool::new(false);
static COMPARISONS: Mutex<Option<HashSet<Comparison>>> = Mutex::new(None);

/// The number of instrumented edges.
pub fn edges() -> usize {
    let regions = COUNTERS.lock().unwrap_or_else(PoisonError::into_inner);
    regions.iter().map(|(_, len)| len).sum()
}

/// Fills `hits` with each edge that ran since the last call, and how often, modulo 256.
pub fn take_hits(hits: &mut Vec<(usize, u8)>) {
    const WORD: usize = size_of::<u64>();
    hits.clear();
    let mut first_edge = 0;
    for &(address, len) in COUNTERS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .iter()
    {
        let start = std::ptr::with_exposed_provenance_mut::<u8>(address);
        let mut at = 0;
        while at < len {
            let is_word = (address + at).is_multiple_of(WORD) && at + WORD <= len;
            // SAFETY: every access is inside the region, and a word is read only where aligned.
            // Instrumented code may write at any time, so each access is volatile and no
            // reference is made. A lost update costs one count.
            unsafe {
                if is_word && start.add(at).cast::<u64>().read_volatile() == 0 {
                    at += WORD;
                    continue;
                }
                let count = start.add(at).read_volatile();
                if count != 0 {
                    start.add(at).write_volatile(0);
                    hits.push((first_edge + at, count));
                }
            }
            at += 1;
        }
        first_edge += len;
    }
}

/// The comparisons that came out unequal while `run` ran, in a fixed order.
pub fn trace(run: impl FnOnce()) -> Vec<Comparison> {
    let seen = || COMPARISONS.lock().unwrap_or_else(PoisonError::into_inner);
    *seen() = Some(HashSet::new());
    IS_TRACING.store(true, Ordering::Relaxed);
    run();
    IS_TRACING.store(false, Ordering::Relaxed);
    let mut comparisons = Vec::from_iter(seen().take().unwrap_or_default());
    comparisons.sort();
    comparisons
}

/// The most bytes of memory that this process has had in use.
#[cfg(unix)]
pub fn peak_memory() -> u64 {
    use std::ffi::{c_int, c_long};

    unsafe extern "C" {
        fn getrusage(who: c_int, usage: *mut c_long) -> c_int;
    }
    // On Linux and macOS, `rusage` is two times of two words each, the peak, and under 32 words more.
    let mut usage: [c_long; 40] = [0; 40];
    // SAFETY: the buffer is aligned, and larger than `rusage`. 0 is `RUSAGE_SELF`.
    unsafe { getrusage(0, usage.as_mut_ptr()) };
    let unit = if cfg!(target_os = "macos") { 1 } else { 1_024 };
    usage[4] as u64 * unit
}

#[cold]
fn note(comparison: Comparison) {
    // The set compares bytes too, which comes back here.
    if let Ok(mut seen) = COMPARISONS.try_lock()
        && let Some(seen) = seen.as_mut().filter(|seen| seen.len() < MOST_COMPARISONS)
    {
        seen.insert(comparison);
    }
}

#[inline]
fn compared(left: u64, right: u64, bytes: usize) {
    if IS_TRACING.load(Ordering::Relaxed) && left != right {
        note(Comparison::Numbers { left, right, bytes });
    }
}

/// # Safety
/// `start..end` must be counters that are never freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __sanitizer_cov_8bit_counters_init(start: *mut u8, end: *mut u8) {
    let region = (start.expose_provenance(), end.addr() - start.addr());
    let mut regions = COUNTERS.lock().unwrap_or_else(PoisonError::into_inner);
    if !regions.contains(&region) {
        regions.push(region);
    }
}

macro_rules! comparison_hooks {
    ($($number:ty: $($hook:ident)*;)*) => {$($(
        #[unsafe(no_mangle)]
        pub extern "C" fn $hook(left: $number, right: $number) {
            compared(left.into(), right.into(), size_of::<$number>());
        }
    )*)*};
}

comparison_hooks! {
    u8: __sanitizer_cov_trace_cmp1 __sanitizer_cov_trace_const_cmp1;
    u16: __sanitizer_cov_trace_cmp2 __sanitizer_cov_trace_const_cmp2;
    u32: __sanitizer_cov_trace_cmp4 __sanitizer_cov_trace_const_cmp4;
    u64: __sanitizer_cov_trace_cmp8 __sanitizer_cov_trace_const_cmp8;
}

/// # Safety
/// `table` must hold the number of cases, the bits of `value`, and then the cases.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __sanitizer_cov_trace_switch(value: u64, table: *const u64) {
    if IS_TRACING.load(Ordering::Relaxed) {
        // SAFETY: the caller's promise.
        let table = unsafe { std::slice::from_raw_parts(table, 2 + table.read() as usize) };
        for &case in &table[2..] {
            compared(case, value, (table[1] as usize).div_ceil(8));
        }
    }
}

unsafe extern "C" {
    fn memcmp(left: *const u8, right: *const u8, len: usize) -> i32;
}

/// Takes the place of `bcmp`, by which slices and strings are tested for equality.
///
/// # Safety
/// Both pointers must be valid for `len` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __wrap_bcmp(left: *const u8, right: *const u8, len: usize) -> i32 {
    // SAFETY: the caller's promise.
    let order = unsafe { memcmp(left, right, len) };
    if IS_TRACING.load(Ordering::Relaxed)
        && len <= LONGEST_OPERAND
        && std::hint::black_box(order) != 0
    {
        // SAFETY: as above. They differ, so neither is empty.
        let [left, right] =
            [left, right].map(|start| unsafe { std::slice::from_raw_parts(start, len) }.to_vec());
        note(Comparison::Bytes(left, right));
    }
    order
}
