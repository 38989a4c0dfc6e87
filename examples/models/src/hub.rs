//! Finds a model's files in a folder, and downloads the missing ones from Hugging Face.

use std::path::{Path, PathBuf};
use std::process::Command;

#[cfg(feature = "transformers")]
use {
    candle_core::{DType, Device},
    candle_nn::VarBuilder,
    tokenizers::Tokenizer,
};

use crate::Result;

pub struct Model(pub &'static str);

impl Model {
    pub fn file(&self, name: &str) -> Result<PathBuf> {
        let default = || Path::new(env!("CARGO_MANIFEST_DIR")).join("target/models");
        let path = std::env::var_os("MODELS")
            .map_or_else(default, PathBuf::from)
            .join(self.0)
            .join(name);
        if !path.exists() {
            let url = format!("https://huggingface.co/{}/resolve/main/{name}", self.0);
            let partial = path.with_extension(format!("part{}", std::process::id()));
            let curl = Command::new("curl")
                .args(["-fsSL", "--create-dirs", &url, "-o"])
                .arg(&partial)
                .status();
            if !curl.is_ok_and(|status| status.success()) {
                return Err(format!(
                    "cannot download {url} with curl; save it as {}",
                    path.display()
                )
                .into());
            }
            std::fs::rename(partial, &path)?;
        }
        Ok(path)
    }

    pub fn text(&self, name: &str) -> Result<String> {
        Ok(std::fs::read_to_string(self.file(name)?)?)
    }
}

#[cfg(feature = "transformers")]
impl Model {
    pub fn weights(&self) -> Result<VarBuilder<'static>> {
        let tensors =
            candle_core::safetensors::load(self.file("model.safetensors")?, &Device::Cpu)?;
        Ok(VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu))
    }

    pub fn tokenizer(&self) -> Result<Tokenizer> {
        let mut tokenizer = Tokenizer::from_file(self.file("tokenizer.json")?)?;
        tokenizer.with_padding(None);
        Ok(tokenizer)
    }
}
