//! DistilBERT, fine-tuned on SST-2.

use candle_core::{DType, Device, IndexOp, Module, Tensor};
use candle_nn::Linear;
use candle_transformers::models::distilbert::{Config, DistilBertModel};
use tokenizers::Tokenizer;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::processors::bert::BertProcessing;

use crate::Result;
use crate::hub::Model;

const MODEL: Model = Model("distilbert/distilbert-base-uncased-finetuned-sst-2-english");

pub struct Classifier {
    tokenizer: Tokenizer,
    body: DistilBertModel,
    head: [Linear; 2],
}

impl Classifier {
    pub fn load() -> Result<Self> {
        let config = serde_json::from_str::<Config>(&MODEL.text("config.json")?)?;
        let weights = MODEL.weights()?;
        let mut tokenizer = Tokenizer::new(
            WordPiece::from_file(&MODEL.file("vocab.txt")?.to_string_lossy()).build()?,
        );
        tokenizer
            .with_normalizer(Some(BertNormalizer::default()))
            .with_pre_tokenizer(Some(BertPreTokenizer));
        tokenizer.with_post_processor(Some(BertProcessing::default()));
        let head = [
            candle_nn::linear(config.dim, config.dim, weights.pp("pre_classifier"))?,
            candle_nn::linear(config.dim, 2, weights.pp("classifier"))?,
        ];
        Ok(Self {
            tokenizer,
            body: DistilBertModel::load(weights, &config)?,
            head,
        })
    }

    /// The probability that `text` is positive.
    pub fn positivity(&self, text: &str) -> Result<f32> {
        let tokens = Tensor::new(self.tokenizer.encode(text, true)?.get_ids(), &Device::Cpu)?
            .unsqueeze(0)?;
        let nothing_masked = Tensor::zeros(1, DType::U8, &Device::Cpu)?;
        let first_token = self.body.forward(&tokens, &nothing_masked)?.i((.., 0))?;
        let logits = self.head[1].forward(&self.head[0].forward(&first_token)?.relu()?)?;
        Ok(candle_nn::ops::softmax_last_dim(&logits)?
            .i((0, 1))?
            .to_scalar()?)
    }
}
