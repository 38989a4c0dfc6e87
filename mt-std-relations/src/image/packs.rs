//! Packs for systems that look at images. Replace `image` with pictures of your own.

use proptest::strategy::Just;

use super::{
    Image, SPOTS, Square, add_noise, add_object, brighten, crop, flip, perspective, remove_object,
    rotate, scenes, shift,
};
use crate::numeric::Real;

crate::pack! {
    /// For a label, a count or a score that should survive small changes of view.
    pub robustness<R: PartialEq>(see: fn(Image) -> R) {
        for image: Image in scenes(), pixels: i32 in -3..=3, degrees: f64 in -10.0..=10.0, share: f64 in 0.02..=0.1, levels: i8 in -25..=25 {
            /// Applies if left and right carry no meaning. Skip it for writing.
            ignores_a_flip: see(flip(image)) ~= see(image);
            /// Applies if the subject is clear of the edges.
            ignores_a_shift: see(shift(image, pixels, -pixels)) ~= see(image);
            /// Applies if the subject is clear of the corners.
            ignores_a_small_rotation: see(rotate(image, degrees)) ~= see(image);
            /// Applies if the subject is clear of the outer tenth.
            ignores_a_crop: see(crop(image, share)) ~= see(image);
            /// Applies if the subject is clear of the edges.
            ignores_perspective: see(perspective(image, 2.0 * share)) ~= see(image);
            /// Applies if the subject is neither nearly black nor nearly white.
            ignores_brightness: see(brighten(image, levels)) ~= see(image);
            /// Applies if the subject has far more contrast than the noise.
            ignores_noise: see(add_noise(image, 10)) ~= see(image);
        }
    }

    /// For a count of bright objects.
    pub counting<N: Real>(count: fn(Image) -> N) {
        for image: Image in scenes(), free: Square in Just(SPOTS[4]), taken: Square in Just(SPOTS[0]) {
            /// Applies if `free` touches no object.
            counts_an_added_object: count(add_object(image, free, 200)).real() == count(image).real() + 1.0;
            /// Applies if `taken` covers exactly one object.
            misses_a_removed_object: count(remove_object(image, taken)).real() == count(image).real() - 1.0;
        }
    }
}
