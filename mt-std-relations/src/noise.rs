//! Noise for whole buffers from one drawn seed, so that a case's record stays small.

/// Numbers spread evenly from -1 to 1, by SplitMix64.
#[inline]
pub(crate) fn stream() -> impl FnMut() -> f64 {
    let mut state = mt_core::generate::draw(0..1u64 << 32);
    move || {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed >> 11) as f64 / (1u64 << 52) as f64 - 1.0
    }
}
