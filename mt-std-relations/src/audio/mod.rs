//! Sound on plain buffers, and transformations of it.

pub(crate) mod packs;

use std::fmt::{self, Debug};

use mt_core::generate::{Gen, draw, from_fn};
use mt_core::support::fit::Convertible;

/// One channel of samples from -1 to 1. A function may take any type that is `From<Audio>`.
#[derive(Clone, PartialEq)]
pub struct Audio {
    rate: u32,
    samples: Vec<f32>,
}

impl Audio {
    /// Sound with `rate` samples a second.
    #[inline]
    pub fn new(rate: u32, samples: Vec<f32>) -> Self {
        Self { rate, samples }
    }

    /// Samples a second.
    #[inline]
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// The buffer.
    #[inline]
    pub fn samples(&self) -> &[f32] {
        &self.samples
    }

    /// The root of the mean square.
    #[inline]
    fn level(&self) -> f64 {
        (self
            .samples
            .iter()
            .map(|sample| f64::from(*sample).powi(2))
            .sum::<f64>()
            / self.samples.len().max(1) as f64)
            .sqrt()
    }

    #[inline]
    fn at(&self, position: usize) -> f32 {
        self.samples.get(position).copied().unwrap_or(0.0)
    }
}

/// Louder by so many decibels. It clips, so the sound needs that much headroom.
///
/// ```
/// # use metamorphic::audio::*;
/// let quiet = Audio::new(1_000, vec![0.01]);
/// assert!(gain(quiet, 20.0).samples()[0] > 0.09);
/// ```
#[inline]
pub fn gain(audio: Audio, decibels: f64) -> Audio {
    let factor = 10f64.powf(decibels / 20.0) as f32;
    Audio {
        samples: audio
            .samples
            .iter()
            .map(|sample| (sample * factor).clamp(-1.0, 1.0))
            .collect(),
        ..audio
    }
}

/// Faster by `factor` at the same pitch. It sounds natural from about 0.7 to 1.4.
///
/// ```
/// # use metamorphic::audio::*;
/// let relations = metamorphic::suite! {
///     for a in beeps() {
///         speed(a, 1.25).samples().len() < a.samples().len();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn speed(audio: Audio, factor: f64) -> Audio {
    assert!(
        factor > 0.0,
        "the factor of a speed or a pitch must be above 0, but it is {factor}"
    );
    // Overlapping grains of 40 ms, each taken from where it best continues the last one.
    let hop = (audio.rate as usize / 50).max(1);
    let len = (audio.samples.len() as f64 / factor) as usize;
    let mut samples = Vec::with_capacity(len + hop);
    let mut follows = 0;
    while samples.len() < len {
        let aim = (samples.len() as f64 * factor) as usize;
        let distance = |start: &usize| {
            (0..hop)
                .step_by(hop / 32 + 1)
                .map(|at| (audio.at(start + at) - audio.at(follows + at)).powi(2))
                .sum::<f32>()
        };
        let start = (aim.saturating_sub(hop / 4)..=aim + hop / 4)
            .map(|start| (distance(&start), start))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(aim, |best| best.1);
        samples.extend((0..hop).map(|at| {
            (audio.at(follows + at) * (hop - at) as f32 + audio.at(start + at) * at as f32)
                / hop as f32
        }));
        follows = start + hop;
    }
    samples.truncate(len);
    Audio { samples, ..audio }
}

/// Higher by so many semitones at the same speed. It sounds natural up to about 4 either way.
///
/// ```
/// # use metamorphic::audio::*;
/// let relations = metamorphic::suite! {
///     for a in beeps() {
///         pitch(a, 2.0).rate() == a.rate();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn pitch(audio: Audio, semitones: f64) -> Audio {
    let factor = 2f64.powf(semitones / 12.0);
    let slow = speed(audio, 1.0 / factor);
    let between = |place: f64| {
        slow.at(place as usize) * (1.0 - place.fract() as f32)
            + slow.at(place as usize + 1) * place.fract() as f32
    };
    Audio::new(
        slow.rate,
        (0..(slow.samples.len() as f64 / factor) as usize)
            .map(|at| between(at as f64 * factor))
            .collect(),
    )
}

/// With so many seconds of silence before it.
///
/// ```
/// # use metamorphic::audio::*;
/// let click = Audio::new(2, vec![1.0]);
/// assert_eq!(leading_silence(click, 1.0).samples(), [0.0, 0.0, 1.0]);
/// ```
#[inline]
pub fn leading_silence(audio: Audio, seconds: f64) -> Audio {
    Audio {
        samples: [
            vec![0.0; (seconds * f64::from(audio.rate)) as usize],
            audio.samples,
        ]
        .concat(),
        ..audio
    }
}

/// With white noise that is so many decibels quieter than the sound.
///
/// ```
/// # use metamorphic::audio::*;
/// let relations = metamorphic::suite! {
///     for a in beeps() {
///         add_noise(a, 30.0).samples().len() == a.samples().len();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn add_noise(audio: Audio, signal_to_noise: f64) -> Audio {
    let mut noise = crate::noise::stream();
    let peak = audio.level() * 10f64.powf(-signal_to_noise / 20.0) * 3f64.sqrt();
    Audio {
        samples: audio
            .samples
            .iter()
            .map(|sample| (sample + (noise() * peak) as f32).clamp(-1.0, 1.0))
            .collect(),
        ..audio
    }
}

/// `count` beeps of 100 ms, with 100 ms after each, at a random pitch and level.
#[inline]
fn beeping(count: usize) -> Audio {
    let step = draw(0.8..1.2f32);
    let level = draw(0.2..0.4f32);
    Audio::new(
        1_000,
        (0..200 * count)
            .map(|at| {
                if at % 200 < 100 {
                    level * (step * at as f32).sin()
                } else {
                    0.0
                }
            })
            .collect(),
    )
}

/// One to four beeps with pauses between them, at 1,000 samples a second.
///
/// ```
/// # use metamorphic::audio::*;
/// let relations = metamorphic::suite! {
///     for a in beeps() {
///         a.rate() == 1_000;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn beeps() -> Gen<Audio> {
    from_fn(|| beeping(draw(1..=4usize)))
}

impl Debug for Audio {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Audio({:.3} s at {} Hz, level {:.4})",
            self.samples.len() as f64 / f64::from(self.rate),
            self.rate,
            self.level()
        )
    }
}

impl Convertible for Audio {}
