//! Faults in published crate versions, each as a function that is `false` or panics on some input.

pub mod claims;
pub mod fresh;
pub mod known;
pub mod planted;

pub use {im_rc, lfu_cache, priority_queue, radix_trie, rust_decimal};

/// Hands a macro every fault whose inputs all tools can generate.
#[macro_export]
macro_rules! with_all_faults {
    ($callback:ident) => {
        $callback! {
            jaro(a: String, b: String); lcs_diff(x: Vec<u8>, y: Vec<u8>); snake_case(s: String);
            ini_value(s: String); wildcard(a: String, b: String); human_order(a: String, b: String);
            merged_mean(x: Vec<i32>, y: Vec<i32>); lcm(x: u32, y: u32); rdamerau(x: Vec<u8>, y: Vec<u8>);
            dedent(s: String); csv_record(a: String, b: String); url_path(s: String); sincos(x: f32);
            fused_multiply_add(x: f64, y: f64, z: f64); remainder(x: f64, y: f64); complex_root(x: f64);
            power_of_zero(x: f64); jaro_winkler(a: String, b: String); big_to_float(x: u128);
            graphemes(s: String); yaml_string(s: String);
            constant(x: u64); keyword(s: String); five_bytes(x: Vec<u8>);
        }
        $crate::with_fresh_faults!($callback);
    };
}

/// Planted faults whose values stand in this crate's source, which the peers do not read.
#[macro_export]
macro_rules! with_named_faults {
    ($callback:ident) => {
        $callback! { named_number(x: u32); named_word(s: String); }
    };
}

#[cfg(test)]
mod fuzzed {
    use crate::{fresh::*, known::*, planted::*};

    macro_rules! relations {
        ($($fault:ident($($input:ident: $type:ty),*);)*) => {$(
            mod $fault {
                use super::*;

                metamorphic::metamorphic! {
                    #[ignore = "it is meant to fail"]
                    for $($input: $type),* { relation: $fault($($input),*) }
                }
            }
        )*};
    }

    with_all_faults!(relations);
    with_named_faults!(relations);
}
