use metamorphic::audio::{Audio, beeps};
use metamorphic::prelude::*;

fn bursts_above(audio: &Audio, threshold: f32) -> usize {
    let loud = Vec::from_iter(
        (0..audio.samples().len()).filter(|&at| audio.samples()[at].abs() > threshold),
    );
    loud.chunk_by(|a, b| b - a < 40).count()
}

fn bursts(audio: &Audio) -> usize {
    bursts_above(
        audio,
        audio
            .samples()
            .iter()
            .fold(0.0, |peak, sample| sample.abs().max(peak))
            / 2.0,
    )
}

fn zero_crossings(audio: &Audio) -> usize {
    audio
        .samples()
        .windows(2)
        .filter(|pair| pair[0] * pair[1] < 0.0)
        .count()
        / 30
}

fn by_length(audio: &Audio) -> usize {
    audio.samples().len() / 200
}

proofs! { audio:
    robustness (bursts), (|audio| bursts_above(audio, 0.15)), (zero_crossings), (by_length);
    paired_recordings (bursts), (zero_crossings);
    paired_modalities (bursts, str::len, pair in beeps().prop_map(|audio| (audio.clone(), "x".repeat(by_length(&audio))))),
        (zero_crossings, str::len, pair in beeps().prop_map(|audio| (audio.clone(), "x".repeat(by_length(&audio)))));
}
