//! Downloads SmolLM2, and writes it to the given path in the form that llama.cpp reads.
//!
//! The weights are copied as they are, so this needs no library for tensors.

use std::io::{BufWriter, Write};

use models::Result;
use models::hub::Model;
use safetensors::{Dtype, SafeTensors};
use serde_json::Value as Json;

const MODEL: Model = Model("HuggingFaceTB/SmolLM2-135M-Instruct");

/// GGUF's default, for the start of each tensor's data.
const ALIGNMENT: usize = 32;

/// The numbers of ggml's types.
const F32: u32 = 0;
const BF16: u32 = 30;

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

enum Value {
    U32(u32),
    I32(i32),
    F32(f32),
    Bool(bool),
    String(String),
    Array(Vec<Value>),
}

fn string(text: &str) -> Vec<u8> {
    [&(text.len() as u64).to_le_bytes(), text.as_bytes()].concat()
}

impl Value {
    /// The number of its type in GGUF, and its bytes.
    fn encoded(&self) -> (u32, Vec<u8>) {
        match self {
            Self::U32(number) => (4, number.to_le_bytes().into()),
            Self::I32(number) => (5, number.to_le_bytes().into()),
            Self::F32(number) => (6, number.to_le_bytes().into()),
            Self::Bool(flag) => (7, vec![u8::from(*flag)]),
            Self::String(text) => (8, string(text)),
            Self::Array(items) => {
                let mut bytes = Vec::from(items[0].encoded().0.to_le_bytes());
                bytes.extend((items.len() as u64).to_le_bytes());
                bytes.extend(items.iter().flat_map(|item| item.encoded().1));
                (9, bytes)
            }
        }
    }
}

fn json(name: &str) -> Result<Json> {
    Ok(serde_json::from_str(&MODEL.text(name)?)?)
}

/// llama.cpp rotates neighbouring rows of a head, where transformers pairs its two halves.
fn interleaved(weights: &[u8], rows: usize, head_size: usize) -> Vec<u8> {
    let rows = Vec::from_iter(weights.chunks(weights.len() / rows));
    let heads = rows
        .chunks(head_size)
        .map(|head| head.split_at(head_size / 2));
    let pairs = heads.flat_map(|(first, second)| first.iter().zip(second));
    Vec::from_iter(pairs.flat_map(|(first, second)| [*first, *second])).concat()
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
    let stored = std::fs::read(MODEL.file("model.safetensors")?)?;
    let tensors = SafeTensors::deserialize(&stored)?.tensors();
    let mut header = [*b"GGUF", 3u32.to_le_bytes()].concat();
    header.extend(
        [tensors.len(), entries.len()]
            .map(|count| (count as u64).to_le_bytes())
            .concat(),
    );
    for (key, value) in entries {
        let (kind, bytes) = value.encoded();
        header.extend([string(key), kind.to_le_bytes().into(), bytes].concat());
    }
    let (mut blocks, mut offset) = (Vec::new(), 0);
    for (name, tensor) in tensors {
        if tensor.dtype() != Dtype::BF16 {
            return Err(format!("{name} is not stored as BF16").into());
        }
        let name = RENAMED
            .iter()
            .fold(name, |name, (old, new)| name.replace(old, new));
        let (shape, data) = (tensor.shape(), tensor.data());
        let (kind, block) = match shape {
            // A BF16 is the upper half of an F32.
            [_] => (
                F32,
                Vec::from_iter(data.chunks(2).flat_map(|half| [0, 0, half[0], half[1]])),
            ),
            _ if name.contains("attn_q") || name.contains("attn_k") => {
                (BF16, interleaved(data, shape[0], head_size))
            }
            _ => (BF16, data.into()),
        };
        header.extend(string(&name));
        header.extend((shape.len() as u32).to_le_bytes());
        header.extend(
            shape
                .iter()
                .rev()
                .flat_map(|size| (*size as u64).to_le_bytes()),
        );
        header.extend(kind.to_le_bytes());
        header.extend((offset as u64).to_le_bytes());
        offset += block.len().next_multiple_of(ALIGNMENT);
        blocks.push(block);
    }
    let mut file = BufWriter::new(std::fs::File::create(path)?);
    for block in [header].iter().chain(&blocks) {
        file.write_all(block)?;
        file.write_all(&vec![
            0;
            block.len().next_multiple_of(ALIGNMENT) - block.len()
        ])?;
    }
    Ok(file.flush()?)
}
