//! Downloads SmolLM2, and writes it to the given path in the form that llama.cpp reads.

use candle_core::quantized::gguf_file::{self, Value};
use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::{DType, Device, Tensor};
use models::Result;
use models::hub::Model;
use serde_json::Value as Json;

const MODEL: Model = Model("HuggingFaceTB/SmolLM2-135M-Instruct");

const RENAMED: [(&str, &str); 12] = [
    ("model.embed_tokens", "token_embd"),
    ("model.norm", "output_norm"),
    ("model.layers", "blk"),
    ("input_layernorm", "attn_norm"),
    ("post_attention_layernorm", "ffn_norm"),
    ("self_attn.q_proj", "attn_q"),
    ("self_attn.k_proj", "attn_k"),
    ("self_attn.v_proj", "attn_v"),
    ("self_attn.o_proj", "attn_output"),
    ("mlp.gate_proj", "ffn_gate"),
    ("mlp.up_proj", "ffn_up"),
    ("mlp.down_proj", "ffn_down"),
];

fn json(name: &str) -> Result<Json> {
    Ok(serde_json::from_str(&MODEL.text(name)?)?)
}

/// llama.cpp rotates neighbouring rows of a head, where transformers pairs its two halves.
fn interleaved(weights: &Tensor, head_size: usize) -> Result<Tensor> {
    let (rows, columns) = weights.dims2()?;
    let halves = weights.reshape((rows / head_size, 2, head_size / 2, columns))?;
    Ok(halves.transpose(1, 2)?.reshape((rows, columns))?)
}

fn tokenizer_entries() -> Result<Vec<(&'static str, Value)>> {
    let tokenizer = json("tokenizer.json")?;
    let vocabulary = tokenizer["model"]["vocab"]
        .as_object()
        .ok_or("the tokenizer has no vocabulary")?;
    let mut tokens = Vec::from_iter(vocabulary);
    tokens.sort_by_key(|(_, id)| id.as_u64());
    let added = tokenizer["added_tokens"]
        .as_array()
        .cloned()
        .unwrap_or_default();
    let kind = |id: &Json| {
        Value::I32(if added.iter().any(|token| token["id"] == *id) {
            3
        } else {
            1
        })
    };
    let text = |text: &Json| Value::String(text.as_str().unwrap_or_default().into());
    let merges = tokenizer["model"]["merges"]
        .as_array()
        .into_iter()
        .flatten();
    Ok(vec![
        ("tokenizer.ggml.model", Value::String("gpt2".into())),
        ("tokenizer.ggml.pre", Value::String("smollm".into())),
        (
            "tokenizer.ggml.tokens",
            Value::Array(
                tokens
                    .iter()
                    .map(|(token, _)| Value::String(token.to_string()))
                    .collect(),
            ),
        ),
        (
            "tokenizer.ggml.token_type",
            Value::Array(tokens.iter().map(|(_, id)| kind(id)).collect()),
        ),
        (
            "tokenizer.ggml.merges",
            Value::Array(merges.map(text).collect()),
        ),
        ("tokenizer.ggml.add_bos_token", Value::Bool(false)),
        (
            "tokenizer.chat_template",
            text(&json("tokenizer_config.json")?["chat_template"]),
        ),
    ])
}

fn main() -> Result<()> {
    let path = std::env::args().nth(1).ok_or("name the file to write")?;
    let config = json("config.json")?;
    let count = |name: &str| config[name].as_u64().unwrap_or_default() as u32;
    let number = |name: &str| Value::F32(config[name].as_f64().unwrap_or_default() as f32);
    let mut entries = vec![
        ("general.architecture", Value::String("llama".into())),
        (
            "llama.attention.layer_norm_rms_epsilon",
            number("rms_norm_eps"),
        ),
        ("llama.rope.freq_base", number("rope_theta")),
    ];
    let counts = [
        ("llama.block_count", "num_hidden_layers"),
        ("llama.context_length", "max_position_embeddings"),
        ("llama.embedding_length", "hidden_size"),
        ("llama.feed_forward_length", "intermediate_size"),
        ("llama.attention.head_count", "num_attention_heads"),
        ("llama.attention.head_count_kv", "num_key_value_heads"),
        ("tokenizer.ggml.bos_token_id", "bos_token_id"),
        ("tokenizer.ggml.eos_token_id", "eos_token_id"),
    ];
    entries.extend(counts.map(|(key, name)| (key, Value::U32(count(name)))));
    entries.extend(tokenizer_entries()?);

    let head_size = (count("hidden_size") / count("num_attention_heads")) as usize;
    let mut tensors = Vec::new();
    for (name, weights) in
        candle_core::safetensors::load(MODEL.file("model.safetensors")?, &Device::Cpu)?
    {
        let name = RENAMED
            .iter()
            .fold(name, |name, (old, new)| name.replace(old, new));
        let mut weights = weights.to_dtype(DType::F32)?;
        if name.contains("attn_q") || name.contains("attn_k") {
            weights = interleaved(&weights, head_size)?;
        }
        let form = if weights.rank() == 1 {
            GgmlDType::F32
        } else {
            GgmlDType::Q8_0
        };
        tensors.push((name, QTensor::quantize(&weights, form)?));
    }
    let partial = format!("{path}.part");
    gguf_file::write(
        &mut std::fs::File::create(&partial)?,
        &Vec::from_iter(entries.iter().map(|(key, value)| (*key, value))),
        &Vec::from_iter(tensors.iter().map(|(name, tensor)| (name.as_str(), tensor))),
    )?;
    Ok(std::fs::rename(partial, path)?)
}
