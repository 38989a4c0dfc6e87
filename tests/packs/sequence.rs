use std::hash::{DefaultHasher, Hasher};

fn sorted(mut xs: Vec<i32>) -> Vec<i32> {
    xs.sort_unstable();
    xs
}

fn one_pass(xs: &mut [i32]) {
    for i in 1..xs.len() {
        if xs[i - 1] > xs[i] {
            xs.swap(i - 1, i);
        }
    }
}

fn dedup(xs: &mut Vec<i32>) {
    xs.dedup();
}

fn skips_after_removal(xs: &mut Vec<i32>, goes: fn(&[i32], usize) -> bool) {
    let mut i = 0;
    while i < xs.len() {
        if goes(xs, i) {
            xs.remove(i);
        }
        i += 1;
    }
}

fn drops_pairs(xs: &mut Vec<i32>) {
    skips_after_removal(xs, |xs, i| i > 0 && xs[i] == xs[i - 1]);
}

fn only_singles(xs: &[i32]) -> Vec<i32> {
    sorted(
        xs.iter()
            .copied()
            .filter(|x| xs.iter().filter(|y| *y == x).count() == 1)
            .collect(),
    )
}

fn evens(xs: &mut Vec<i32>) {
    xs.retain(|x| x % 2 == 0);
}

fn evens_in_a_loop(xs: &mut Vec<i32>) {
    skips_after_removal(xs, |xs, i| xs[i] % 2 != 0);
}

fn evens_by_swap_remove(xs: &mut Vec<i32>) {
    while let Some(odd) = xs.iter().position(|x| x % 2 != 0) {
        xs.swap_remove(odd);
    }
}

fn halves(xs: &[i32]) -> Vec<i32> {
    xs.iter().map(|x| x / 2).collect()
}

fn halves_in_pairs(xs: &[i32]) -> Vec<i32> {
    xs.chunks_exact(2).flat_map(halves).collect()
}

fn sum(xs: &[f64]) -> f64 {
    xs.iter().sum()
}

fn stream(pieces: &[Vec<u8>], with_lengths: bool) -> u64 {
    let mut hasher = DefaultHasher::new();
    for piece in pieces {
        hasher.write(piece);
        hasher.write(&vec![0; usize::from(with_lengths)]);
    }
    hasher.finish()
}

fn words(text: &str) -> usize {
    text.split_whitespace().count()
}

proofs! { sequence:
    sorting (sorted), (one_pass), (only_singles);
    dedup (dedup), (drops_pairs), (only_singles);
    filter (evens), (evens_in_a_loop), (evens_by_swap_remove);
    map (halves), (halves_in_pairs);
    aggregation (sum, |a, b| a + b), <f64, f64> (|xs| sum(xs.get(1..).unwrap_or_default()), |a, b| a + b);
    chunked (|pieces| stream(pieces, false)), (|pieces| stream(pieces, true));
    chunked_text (|pieces| words(pieces.concat())), (|pieces| pieces.iter().map(|piece| words(piece)).sum::<usize>());
}
