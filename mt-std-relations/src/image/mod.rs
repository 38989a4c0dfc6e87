//! Images on plain buffers, and transformations that keep their size.

pub(crate) mod packs;

use std::fmt::{self, Debug};

use mt_core::generate::{Gen, draw, from_fn};
use mt_core::support::fit::Convertible;

/// Rows of 8-bit pixels, each of 1 (grey), 3 (RGB) or 4 (RGBA) channels. A function may take any
/// type that is `From<Image>`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Image {
    width: usize,
    height: usize,
    pixels: Vec<u8>,
}

/// A square of an image: its left, its top and its side.
pub type Square = (usize, usize, usize);

impl Image {
    /// The number of channels follows from the length of `pixels`.
    ///
    /// # Panics
    /// If that is not 1, 3 or 4 times a non-zero `width * height`.
    #[inline]
    pub fn new(width: usize, height: usize, pixels: Vec<u8>) -> Self {
        let fits = width * height > 0
            && [1, 3, 4]
                .iter()
                .any(|channels| pixels.len() == width * height * channels);
        assert!(
            fits,
            "a {width}x{height} image needs 1, 3 or 4 bytes a pixel, but has {} bytes in all",
            pixels.len()
        );
        Self {
            width,
            height,
            pixels,
        }
    }

    /// In pixels.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// In pixels.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// The buffer, row by row from the top.
    #[inline]
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The channels of one pixel.
    #[inline]
    pub fn pixel(&self, x: usize, y: usize) -> &[u8] {
        let channels = self.pixels.len() / (self.width * self.height);
        &self.pixels[(y * self.width + x) * channels..][..channels]
    }

    /// Takes each pixel from the place that `source` gives, in pixels from the centre. A place
    /// outside the image reads as the nearest edge.
    fn warped(&self, source: impl Fn(f64, f64) -> (f64, f64)) -> Self {
        let middle_x = (self.width - 1) as f64 / 2.0;
        let middle_y = (self.height - 1) as f64 / 2.0;
        let mut pixels = Vec::with_capacity(self.pixels.len());
        for (y, x) in (0..self.height).flat_map(|y| (0..self.width).map(move |x| (y, x))) {
            let (x, y) = source(x as f64 - middle_x, y as f64 - middle_y);
            pixels.extend(self.pixel(
                ((x + middle_x).round() as usize).min(self.width - 1),
                ((y + middle_y).round() as usize).min(self.height - 1),
            ));
        }
        Self { pixels, ..*self }
    }

    /// Changes every channel but alpha.
    fn recoloured(mut self, mut change: impl FnMut(usize, usize, u8) -> u8) -> Self {
        let channels = self.pixel(0, 0).len();
        for (position, value) in self
            .pixels
            .iter_mut()
            .enumerate()
            .filter(|(position, _)| position % channels < 3)
        {
            *value = change(
                position / channels % self.width,
                position / channels / self.width,
                *value,
            );
        }
        self
    }
}

/// Mirrored left to right.
///
/// ```
/// # use metamorphic::image::*;
/// assert_eq!(flip(Image::new(2, 1, vec![1, 9])).pixels(), [9, 1]);
/// ```
#[inline]
pub fn flip(image: Image) -> Image {
    image.warped(|x, y| (-x, y))
}

/// Moved right and down by so many pixels. The subject must stay in the frame.
///
/// ```
/// # use metamorphic::image::*;
/// assert_eq!(shift(Image::new(3, 1, vec![0, 9, 0]), 1, 0).pixels(), [0, 0, 9]);
/// ```
#[inline]
pub fn shift(image: Image, right: i32, down: i32) -> Image {
    image.warped(|x, y| (x - f64::from(right), y - f64::from(down)))
}

/// Turned clockwise about its centre. The subject must be clear of the corners.
///
/// ```
/// # use metamorphic::image::*;
/// assert_eq!(rotate(Image::new(2, 2, vec![9, 0, 0, 0]), 90.0).pixels(), [0, 9, 0, 0]);
/// ```
#[inline]
pub fn rotate(image: Image, degrees: f64) -> Image {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    image.warped(|x, y| (x * cosine + y * sine, y * cosine - x * sine))
}

/// With this share cut off each side, and the rest enlarged. The subject must lie within the rest.
///
/// ```
/// # use metamorphic::image::*;
/// let relations = metamorphic::suite! {
///     for scene in scenes() {
///         crop(scene, 0.1).width() == scene.width();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn crop(image: Image, margin: f64) -> Image {
    image.warped(|x, y| (x * (1.0 - 2.0 * margin), y * (1.0 - 2.0 * margin)))
}

/// As seen from one side: the right edge is further away by the share `tilt`.
///
/// ```
/// # use metamorphic::image::*;
/// let relations = metamorphic::suite! {
///     for scene in scenes() {
///         perspective(scene, 0.3).height() == 32;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn perspective(image: Image, tilt: f64) -> Image {
    let depth = |x: f64| 1.0 - tilt * x / image.width as f64;
    image.warped(|x, y| (x / depth(x), y / depth(x)))
}

/// With `amount` added to every colour channel. Little of the subject may saturate.
///
/// ```
/// # use metamorphic::image::*;
/// assert_eq!(brighten(Image::new(2, 1, vec![1, 250]), 10).pixels(), [11, 255]);
/// ```
#[inline]
pub fn brighten(image: Image, amount: i8) -> Image {
    image.recoloured(|_, _, value| value.saturating_add_signed(amount))
}

/// With even noise of up to `amount` on every colour channel.
///
/// ```
/// # use metamorphic::image::*;
/// let relations = metamorphic::suite! {
///     for scene in scenes() {
///         add_noise(scene, 3).pixels()[0].abs_diff(scene.pixels()[0]) <= 3;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn add_noise(image: Image, amount: u8) -> Image {
    let mut noise = crate::noise::stream();
    image.recoloured(|_, _, value| (f64::from(value) + noise() * f64::from(amount)).round() as u8)
}

/// With a square of this grey level drawn on it. The square must cover nothing of interest.
///
/// ```
/// # use metamorphic::image::*;
/// let dark = Image::new(2, 2, vec![0; 4]);
/// assert_eq!(add_object(dark, (1, 1, 1), 9).pixels(), [0, 0, 0, 9]);
/// ```
#[inline]
pub fn add_object(image: Image, (left, top, side): Square, level: u8) -> Image {
    image.recoloured(|x, y, value| {
        if (left..left + side).contains(&x) && (top..top + side).contains(&y) {
            level
        } else {
            value
        }
    })
}

/// With a square painted in the colour of the pixel to its upper left, which must be background.
///
/// ```
/// # use metamorphic::image::*;
/// let dot = Image::new(2, 2, vec![0, 0, 0, 9]);
/// assert_eq!(remove_object(dot, (1, 1, 1)).pixels(), [0; 4]);
/// ```
#[inline]
pub fn remove_object(image: Image, (left, top, side): Square) -> Image {
    let inside = |at: f64, size: usize, start: usize| {
        (start..start + side).contains(&((at + (size - 1) as f64 / 2.0) as usize))
    };
    let outside = |size: usize, start: usize| start as f64 - 1.0 - (size - 1) as f64 / 2.0;
    image.warped(
        |x, y| match inside(x, image.width, left) && inside(y, image.height, top) {
            true => (outside(image.width, left), outside(image.height, top)),
            false => (x, y),
        },
    )
}

/// The places of a scene's objects. The first is always taken, and the last always free.
const SPOTS: [Square; 5] = [(13, 13, 6), (6, 6, 4), (22, 6, 4), (6, 22, 4), (22, 22, 4)];

/// Grey images of 32 by 32 pixels, with one to four bright squares on a dark ground.
///
/// ```
/// # use metamorphic::image::*;
/// let relations = metamorphic::suite! {
///     for scene in scenes() {
///         scene.pixels().len() == 32 * 32;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn scenes() -> Gen<Image> {
    from_fn(|| {
        let ground = Image::new(32, 32, vec![draw(30..60u8); 32 * 32]);
        let level = draw(190..220u8);
        SPOTS[..4]
            .iter()
            .filter(|spot| **spot == SPOTS[0] || draw(0..2) == 1)
            .fold(ground, |scene, spot| add_object(scene, *spot, level))
    })
}

/// Its size, then a thumbnail in hex that the HTML report draws.
impl Debug for Image {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let step = self.width.max(self.height).div_ceil(48);
        let channels = self.pixel(0, 0).len().min(3);
        write!(
            f,
            "Image({}x{}; {}x{channels}:",
            self.width,
            self.height,
            self.width.div_ceil(step)
        )?;
        for (y, x) in (0..self.height)
            .step_by(step)
            .flat_map(|y| (0..self.width).step_by(step).map(move |x| (y, x)))
        {
            self.pixel(x, y)[..channels]
                .iter()
                .try_for_each(|value| write!(f, "{value:02x}"))?;
        }
        f.write_str(")")
    }
}

impl Convertible for Image {}
