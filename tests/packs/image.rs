use metamorphic::image::Image;

/// Bright regions, found by flooding each in turn.
fn objects(image: &Image) -> usize {
    let mut bright = Vec::from_iter(image.pixels().iter().map(|level| *level > 128));
    let width = image.width();
    let mut count = 0;
    while let Some(start) = bright.iter().position(|bright| *bright) {
        let mut pending = vec![start];
        while let Some(at) = pending.pop() {
            if bright.get_mut(at).is_some_and(std::mem::take) {
                pending.extend([
                    at + 1,
                    at.wrapping_sub(1),
                    at + width,
                    at.wrapping_sub(width),
                ]);
            }
        }
        count += 1;
    }
    count
}

/// Counts by matching the exact pixels of a corner where it expects one.
fn by_template(image: &Image) -> usize {
    [(6, 6), (13, 13)]
        .iter()
        .filter(|&&(x, y)| image.pixel(x, y)[0] > 200 && image.pixel(x - 1, y)[0] < 60)
        .count()
}

proofs! { image:
    robustness (objects), (by_template);
    counting (objects), (by_template);
}
