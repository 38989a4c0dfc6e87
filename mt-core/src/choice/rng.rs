//! The random numbers behind fresh cases, cheap even in a debug build.

/// A wyrand stream, plus what all inputs of one case share.
#[derive(Clone, Copy, Debug)]
pub struct Rng {
    pub(crate) state: u64,
    /// Roughly the longest collection wanted. It grows as a run goes on.
    pub size: usize,
    /// Fixed for a case, so that its inputs share an alphabet and a magnitude.
    pub theme: u64,
    /// Whether integers are uniform, so that a long history has many distinct keys.
    pub(crate) spreads: bool,
}

/// The size that a run grows to.
pub(crate) const FULL_SIZE: usize = 100;

impl Rng {
    /// The stream of case number `index`, which does not depend on earlier cases.
    #[inline(always)]
    pub(crate) fn for_case(seed: u64, index: u64) -> Self {
        let mut rng = Self::from_state(seed);
        rng.state = rng.bits() ^ index.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        rng.state = rng.bits();
        rng.theme = rng.bits();
        if index < FULL_SIZE as u64 - 3 {
            rng.size = index as usize + 3;
        }
        rng
    }

    #[inline(always)]
    pub(crate) fn from_state(state: u64) -> Self {
        Self {
            state,
            size: FULL_SIZE,
            theme: 0,
            spreads: false,
        }
    }

    /// A stream that is the same for every input of the case.
    #[inline(always)]
    pub(crate) fn themed(&self, key: u64) -> Self {
        Self {
            state: self.theme ^ key.wrapping_mul(0xd6e8_feb8_6659_fd93),
            ..*self
        }
    }

    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x2d35_8dcc_aa6c_78a5);
        let wide = (self.state as u128).wrapping_mul((self.state ^ 0x8bb8_4b93_962e_acc9) as u128);
        (wide >> 64) as u64 ^ wide as u64
    }

    /// Uniform in `0..bound`, and 0 when `bound` is 0.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        ((self.bits() as u128).wrapping_mul(bound as u128) >> 64) as usize
    }

    #[inline(always)]
    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    #[inline(always)]
    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// Uniform in `0.0..1.0`.
    #[inline(always)]
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// In some cases a few small numbers keep coming back, exactly and off by one, so that bounds,
    /// keys and lengths meet.
    #[inline]
    pub(crate) fn recurring(&mut self) -> Option<usize> {
        if self.theme >> 32 & 7 != 0 || self.one_in(3) {
            return None;
        }
        let member = self.below(2) as u64;
        let mut shared = self.themed(member ^ 0x5eed);
        let bound = shared.pick(&[8, 20, 70]);
        Some((shared.below(bound) + self.pick(&[0, 1, 1, 1, 2])).saturating_sub(1))
    }

    /// A length for a collection that states no bounds: mostly short, now and then at the
    /// edge of a typical buffer.
    pub fn length(&mut self) -> usize {
        if let Some(len) = self.recurring().filter(|len| *len <= self.size) {
            return len;
        }
        // In some cases everything is short, so that the edge cases of several inputs meet.
        if self.theme & 7 == 0 || self.theme >> 61 == 0 {
            return self.below(4) + self.below(2) * self.below(4);
        }
        match self.below(64) {
            0..3 => 0,
            3..8 => 1,
            8..32 => 1 + self.below(self.size.min(6)),
            32..50 => 1 + self.below(self.size.min(16)),
            63 if self.size == FULL_SIZE => (16 << self.below(5)) + self.below(3) - 1,
            _ => self.below(self.size + 1),
        }
    }

    /// A length in `min..=max`. Once the run has grown, the mean is the middle of the range.
    pub fn length_in(&mut self, min: usize, max: usize) -> usize {
        let mut span = max - min;
        if self.size < 32 && span > self.size {
            span = self.size;
        }
        let edge = if span > 0 { self.below(2) } else { 0 };
        min + match self.below(16) {
            0 => edge,
            1 => span - edge,
            _ => self.below(span.saturating_add(1)),
        }
    }

    /// The size for the elements of a collection of `len`, so that nesting stays bounded.
    #[inline(always)]
    pub(crate) fn inner_size(&self, len: usize) -> usize {
        self.size / (len + 1) + (self.size > 8) as usize * 4
    }
}
