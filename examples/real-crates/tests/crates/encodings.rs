//! base64 and serde_json.

use std::collections::BTreeMap;
use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use metamorphic::prelude::*;

fn streamed(pieces: Vec<Vec<u8>>) -> String {
    let mut encoder = base64::write::EncoderStringWriter::new(&STANDARD);
    pieces
        .iter()
        .for_each(|piece| encoder.write_all(piece).unwrap());
    encoder.into_inner()
}

type Data = BTreeMap<String, Vec<(i128, f64, Option<char>)>>;

fn to_json(data: &Data) -> String {
    serde_json::to_string(data).unwrap()
}

fn from_json(text: &str) -> Data {
    serde_json::from_str(text).unwrap()
}

metamorphic! {
    padded: use packs::general::round_trip(|bytes: Vec<u8>| STANDARD.encode(bytes), |text| STANDARD.decode(text).unwrap());
    url_safe: use packs::general::round_trip(|bytes: Vec<u8>| URL_SAFE_NO_PAD.encode(bytes), |text| URL_SAFE_NO_PAD.decode(text).unwrap());
    use packs::sequence::chunked(streamed);

    json: use packs::general::round_trip(to_json, from_json);
    pretty: use packs::general::round_trip(|data: Data| serde_json::to_string_pretty(&data).unwrap(), from_json);
}
