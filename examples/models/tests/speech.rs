//! Whisper on speech from espeak-ng: `cargo test --test speech`.
//!
//! The model really violates these packs, so they are marked `warn`. They report, and pass.

use std::sync::LazyLock;

use metamorphic::answers::tokens;
use metamorphic::audio::Audio;
use metamorphic::prelude::*;
use models::speech::{Listener, speak};

static MODEL: LazyLock<Listener> = LazyLock::new(|| Listener::load().unwrap());

const SENTENCES: [&str; 3] = [
    "Please open the window.",
    "What time is it now?",
    "The train leaves in the morning.",
];

fn hear(audio: &Audio) -> String {
    tokens(&MODEL.transcribe(audio).unwrap()).join(" ")
}

fn spoken(voice: &str) -> [Audio; 3] {
    SENTENCES.map(|sentence| speak(sentence, voice).unwrap())
}

metamorphic! {
    hears_plain_speech: hear(speak("What time is it now?", "en-us")?) == "what time is it now";

    #[mt(warn, seed = 1, cases = 3, max_calls = 12, system(model = "whisper-tiny"))]
    sound: use packs::audio::robustness(hear, audio in each(spoken("en-us")));

    #[mt(warn, max_calls = 12, system(model = "whisper-tiny"))]
    accent: use packs::audio::paired_recordings(hear, pair in each(spoken("en-us").into_iter().zip(spoken("en-gb-scotland"))));

    #[mt(warn, max_calls = 12, system(model = "whisper-tiny"))]
    writing: use packs::audio::paired_modalities(hear, |text: &str| tokens(text).join(" "), pair in each(spoken("en-gb").into_iter().zip(SENTENCES)));
}
