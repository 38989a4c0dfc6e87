//! MiniLM's sentence embeddings.

use candle_core::{Device, Tensor};
use candle_transformers::models::bert::BertModel;
use tokenizers::Tokenizer;

use crate::Result;
use crate::hub::Model;

const MODEL: Model = Model("sentence-transformers/all-MiniLM-L6-v2");

pub struct Embedder {
    tokenizer: Tokenizer,
    body: BertModel,
}

impl Embedder {
    pub fn load() -> Result<Self> {
        let body = BertModel::load(
            MODEL.weights()?,
            &serde_json::from_str(&MODEL.text("config.json")?)?,
        )?;
        Ok(Self {
            tokenizer: MODEL.tokenizer()?,
            body,
        })
    }

    /// The mean of the tokens' vectors, scaled to length 1.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        let tokens = Tensor::new(self.tokenizer.encode(text, true)?.get_ids(), &Device::Cpu)?
            .unsqueeze(0)?;
        let mean = self
            .body
            .forward(&tokens, &tokens.zeros_like()?, None)?
            .mean(1)?
            .squeeze(0)?;
        Ok(mean
            .broadcast_div(&mean.sqr()?.sum_all()?.sqrt()?)?
            .to_vec1()?)
    }
}
