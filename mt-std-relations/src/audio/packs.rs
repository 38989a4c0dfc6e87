//! Packs for systems that listen. Replace `audio` or `pair` with recordings of your own.

use mt_core::generate::{Gen, draw, from_fn};

use super::{Audio, add_noise, beeping, beeps, gain, leading_silence, pitch, speed};

#[inline]
fn two_voices() -> Gen<(Audio, Audio)> {
    from_fn(|| {
        let count = draw(1..=4usize);
        (beeping(count), beeping(count))
    })
}

crate::pack! {
    /// For a transcript, a label or a count that should survive small changes of the sound.
    pub robustness<R: PartialEq>(hear: fn(Audio) -> R) {
        for audio: Audio in beeps(), decibels: f64 in -12.0..=3.0, factor: f64 in 0.85..=1.2, semitones: f64 in -2.0..=2.0, seconds: f64 in 0.05..=0.5 {
            /// Applies if the sound has 3 dB of headroom, and loudness carries no meaning.
            ignores_gain: hear(gain(audio, decibels)) ~= hear(audio);
            /// Applies if timing carries no meaning.
            ignores_speed: hear(speed(audio, factor)) ~= hear(audio);
            /// Applies if absolute pitch carries no meaning. Skip it for telling speakers apart.
            ignores_pitch: hear(pitch(audio, semitones)) ~= hear(audio);
            /// Applies if the answer holds no times.
            ignores_leading_silence: hear(leading_silence(audio, seconds)) ~= hear(audio);
            /// Applies if noise 30 dB below the sound hides nothing.
            ignores_noise: hear(add_noise(audio, 30.0)) ~= hear(audio);
        }
    }

    /// For two recordings of the same content, such as in another accent.
    pub paired_recordings<R: PartialEq>(hear: fn(Audio) -> R) {
        for pair: (Audio, Audio) in two_voices() {
            /// Applies if both recordings say the same.
            same_answer: hear(pair.1) ~= hear(pair.0);
        }
    }

    /// For the same content in two forms, such as speech and text, or an image and its caption.
    pub paired_modalities<A, B, R: PartialEq>(from_first: fn(A) -> R, from_second: fn(B) -> R) {
        for pair: (A, B) {
            /// Applies if both forms hold all that the answer needs. Give the pairs with `pair in …`.
            same_answer: from_first(pair.0) ~= from_second(pair.1);
        }
    }
}
