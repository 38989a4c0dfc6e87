//! A perceptual hash on the `image` crate: `cargo test --no-default-features --features images`.
//!
//! The relations marked `warn` are really violated. They report, and pass.

use image::{GrayImage, imageops};
use image_hasher::HasherConfig;
use metamorphic::image::{Image, add_noise, brighten, crop, flip, rotate, scenes, shift};
use metamorphic::prelude::*;

fn buffer(image: &Image) -> GrayImage {
    GrayImage::from_raw(
        image.width() as u32,
        image.height() as u32,
        image.pixels().to_vec(),
    )
    .unwrap()
}

fn mirrored(image: &Image) -> Image {
    Image::new(
        image.width(),
        image.height(),
        imageops::flip_horizontal(&buffer(image)).into_raw(),
    )
}

fn hash(image: &Image) -> Vec<u8> {
    HasherConfig::new()
        .to_hasher()
        .hash_image(&buffer(image))
        .as_bytes()
        .to_vec()
}

/// A usual limit for near duplicates is 10 of the 64 bits.
fn alike(first: &[u8], second: &[u8]) -> Verdict {
    let bits: u32 = first
        .iter()
        .zip(second)
        .map(|(a, b)| (a ^ b).count_ones())
        .sum();
    Verdict::check(bits <= 10, || format!("{bits} of 64 bits differ"))
}

metamorphic! {
    #[mt(seed = 1, cases = 64)]
    for image in scenes() {
        flips_agree: mirrored(image) == flip(image);
        ignores_brightness: alike(hash(brighten(image, draw(-25..=25i8))), hash(image));
        #[mt(warn)]
        ignores_noise: alike(hash(add_noise(image, draw(1..=10u8))), hash(image));
        #[mt(warn)]
        ignores_a_shift: alike(hash(shift(image, draw(1..=2), 0)), hash(image));
        #[mt(warn)]
        ignores_a_small_rotation: alike(hash(rotate(image, draw(1.0..10.0))), hash(image));
        #[mt(warn)]
        ignores_a_crop: alike(hash(crop(image, draw(0.02..0.1))), hash(image));
    }
}
