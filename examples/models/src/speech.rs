//! espeak-ng to speak, and Whisper to listen.

use std::process::Command;

use candle_core::{Device, IndexOp, Tensor};
use candle_transformers::models::whisper::{self, model::Whisper};
use metamorphic::audio::Audio;
use tokenizers::Tokenizer;

use crate::Result;
use crate::hub::Model;

const MODEL: Model = Model("openai/whisper-tiny");
const MAX_TOKENS: usize = 24;
const WAV_HEADER: usize = 44;
const ESPEAK_RATE: u32 = 22_050;

/// `text` in one of espeak-ng's voices, such as `en-us`, at half of full scale.
pub fn speak(text: &str, voice: &str) -> Result<Audio> {
    let output = Command::new("espeak-ng")
        .args(["--stdout", "-s", "140", "-v", voice, "--", text])
        .output();
    let output = output.map_err(|error| format!("cannot run espeak-ng: {error}; install it"))?;
    let bytes = output
        .stdout
        .get(WAV_HEADER..)
        .ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
    let samples = bytes
        .as_chunks()
        .0
        .iter()
        .map(|pair| f32::from(i16::from_le_bytes(*pair)) / 65_536.0);
    Ok(Audio::new(ESPEAK_RATE, samples.collect()))
}

fn resampled(audio: &Audio) -> Vec<f32> {
    let samples = audio.samples();
    let step = f64::from(audio.rate()) / whisper::SAMPLE_RATE as f64;
    let places = (0..)
        .map(|at| f64::from(at) * step)
        .take_while(|place| (*place as usize) + 1 < samples.len());
    let between = |place: f64| {
        let before = samples[place as usize];
        let after = samples[place as usize + 1];
        before + (after - before) * place.fract() as f32
    };
    places.map(between).collect()
}

pub struct Listener {
    tokenizer: Tokenizer,
    filters: Vec<f32>,
    body: Whisper,
}

impl Listener {
    pub fn load() -> Result<Self> {
        let preprocessor: serde_json::Value =
            serde_json::from_str(&MODEL.text("preprocessor_config.json")?)?;
        let filters =
            serde_json::from_value::<Vec<Vec<f32>>>(preprocessor["mel_filters"].clone())?.concat();
        let body = Whisper::load(
            &MODEL.weights()?,
            serde_json::from_str(&MODEL.text("config.json")?)?,
        )?;
        Ok(Self {
            tokenizer: MODEL.tokenizer()?,
            filters,
            body,
        })
    }

    fn token(&self, name: &str) -> Result<u32> {
        Ok(self
            .tokenizer
            .token_to_id(name)
            .ok_or(format!("the tokenizer has no {name}"))?)
    }

    pub fn transcribe(&self, audio: &Audio) -> Result<String> {
        let Whisper {
            mut encoder,
            mut decoder,
            config,
        } = self.body.clone();
        let mel = whisper::audio::pcm_to_mel(&config, &resampled(audio), &self.filters);
        let mel = Tensor::new(mel, &Device::Cpu)?.reshape((1, config.num_mel_bins, ()))?;
        let sound = encoder.forward(&mel.narrow(2, 0, whisper::N_FRAMES)?, true)?;
        let opening = [
            whisper::SOT_TOKEN,
            "<|en|>",
            whisper::TRANSCRIBE_TOKEN,
            whisper::NO_TIMESTAMPS_TOKEN,
        ];
        let mut tokens = opening
            .iter()
            .map(|name| self.token(name))
            .collect::<Result<Vec<_>>>()?;
        while tokens.len() < MAX_TOKENS && tokens.last() != Some(&self.token(whisper::EOT_TOKEN)?) {
            let so_far = Tensor::new(&tokens[..], &Device::Cpu)?.unsqueeze(0)?;
            let states = decoder.forward(&so_far, &sound, tokens.len() == opening.len())?;
            let logits = decoder.final_linear(&states.i((..1, tokens.len() - 1..))?)?;
            tokens.push(logits.flatten_all()?.argmax(0)?.to_scalar()?);
        }
        self.tokenizer.decode(&tokens, true)
    }
}
