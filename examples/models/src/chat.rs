//! SmolLM2, with sampling on.

use std::hash::{BuildHasher, RandomState};

use candle_core::{DType, Device, Tensor};
use candle_transformers::generation::LogitsProcessor;
use candle_transformers::models::llama::{Cache, Config, Llama, LlamaConfig};
use tokenizers::Tokenizer;

use crate::Result;
use crate::hub::Model;

const MODEL: Model = Model("HuggingFaceTB/SmolLM2-135M-Instruct");
const MAX_TOKENS: usize = 128;

pub struct Chat {
    tokenizer: Tokenizer,
    config: Config,
    body: Llama,
}

impl Chat {
    pub fn load() -> Result<Self> {
        let config =
            serde_json::from_str::<LlamaConfig>(&MODEL.text("config.json")?)?.into_config(false);
        Ok(Self {
            tokenizer: MODEL.tokenizer()?,
            body: Llama::load(MODEL.weights()?, &config)?,
            config,
        })
    }

    /// The reply to `request`, which is made to begin with `opening`. Each call samples afresh.
    pub fn reply(&self, request: &str, opening: &str, temperature: f64) -> Result<String> {
        let prompt =
            format!("<|im_start|>user\n{request}<|im_end|>\n<|im_start|>assistant\n{opening}");
        let mut tokens = self.tokenizer.encode(prompt, false)?.get_ids().to_vec();
        let mut cache = Cache::new(true, DType::F32, &self.config, &Device::Cpu)?;
        let mut sampler =
            LogitsProcessor::new(RandomState::new().hash_one(0), Some(temperature), None);
        let start = tokens.len();
        let mut seen = 0;
        let mut reply = String::new();
        while tokens.len() < start + MAX_TOKENS && !reply.contains(['}', '<']) {
            let fresh = Tensor::new(&tokens[seen..], &Device::Cpu)?.unsqueeze(0)?;
            let next = sampler.sample(&self.body.forward(&fresh, seen, &mut cache)?.squeeze(0)?)?;
            seen = tokens.len();
            tokens.push(next);
            reply = self.tokenizer.decode(&tokens[start..], false)?;
        }
        Ok(format!("{opening}{reply}"))
    }
}
