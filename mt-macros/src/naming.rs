//! Names for unnamed relations, made from their text so that they survive reordering.
//!
//! Pins and lock files refer to these names, so the rules must not change.

use proc_macro2::{Spacing, TokenStream, TokenTree};

const LONGEST: usize = 80;

fn operator(symbol: &str) -> Option<&'static str> {
    const NAMES: [(&str, &str); 20] = [
        ("==", "eq"),
        ("!=", "ne"),
        ("<=", "le"),
        (">=", "ge"),
        ("~=", "approx"),
        ("&&", "and"),
        ("||", "or"),
        ("<<", "shl"),
        (">>", "shr"),
        ("..", "to"),
        ("<", "lt"),
        (">", "gt"),
        ("+", "plus"),
        ("-", "minus"),
        ("*", "times"),
        ("/", "over"),
        ("%", "mod"),
        ("^", "xor"),
        ("!", "not"),
        ("=", ""),
    ];
    NAMES
        .iter()
        .find(|(known, _)| *known == symbol)
        .map(|(_, name)| *name)
}

fn collect(tokens: TokenStream, words: &mut Vec<String>) {
    let mut tokens = tokens.into_iter().peekable();
    let mut after_word = false;
    while let Some(token) = tokens.next() {
        match &token {
            TokenTree::Group(group) => collect(group.stream(), words),
            TokenTree::Punct(punct) => {
                let pair = |next: &TokenTree| {
                    operator(&format!("{punct}{next}"))
                        .filter(|_| punct.spacing() == Spacing::Joint)
                };
                let both = tokens
                    .peek()
                    .and_then(pair)
                    .inspect(|_| drop(tokens.next()));
                let is_macro = after_word && punct.as_char() == '!';
                words.extend(
                    both.or(operator(&punct.to_string()).filter(|_| !is_macro))
                        .map(String::from),
                );
            }
            _ => words.extend(
                token
                    .to_string()
                    .trim_start_matches("r#")
                    .split(|c: char| !c.is_ascii_alphanumeric())
                    .map(str::to_ascii_lowercase),
            ),
        }
        after_word = matches!(token, TokenTree::Ident(_));
    }
}

pub fn from_text(tokens: TokenStream) -> String {
    let mut words = Vec::new();
    collect(tokens, &mut words);
    words.retain(|word| !word.is_empty());
    if words.len() < 2 || words[0].starts_with(|first: char| first.is_ascii_digit()) {
        words.insert(0, "relation".into());
    }
    let name = words.join("_");
    if name.len() > LONGEST {
        with_hash(name[..LONGEST - 5].trim_end_matches('_'), &name)
    } else {
        name
    }
}

/// `vec_u8` for `Vec<u8>`.
pub fn of_type(ty: &syn::Type) -> String {
    let text = crate::text::text(ty).to_lowercase().replace('&', "ref ");
    let words = text.split(|character: char| !character.is_alphanumeric());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("_")
}

/// Tells apart two things whose names would be the same.
pub fn with_hash(name: &str, difference: &str) -> String {
    let hash = hash(difference);
    format!(
        "{name}_{:04x}",
        (hash ^ hash >> 16 ^ hash >> 32 ^ hash >> 48) & 0xffff
    )
}

/// The hash of everything but whitespace, which formatting may change.
pub fn hash(text: &str) -> u64 {
    mt_options::StableHasher::of_text(&String::from_iter(text.split_ascii_whitespace()))
}

#[cfg(test)]
mod tests {
    fn name(text: &str) -> String {
        super::from_text(text.parse().unwrap())
    }

    #[test]
    fn names_read_like_the_statement() {
        assert_eq!(
            name("sort(shuffle(x)) == sort(x)"),
            "sort_shuffle_x_eq_sort_x"
        );
        assert_eq!(name("abs(x) ==-abs(-x)"), "abs_x_eq_minus_abs_minus_x");
        assert_eq!(name("sin(PI - x) ~= sin(x)"), "sin_pi_minus_x_approx_sin_x");
        assert_eq!(
            name("2 * f(vec![x]) != !y"),
            "relation_2_times_f_vec_x_ne_not_y"
        );
    }

    #[test]
    fn long_names_are_cut_but_stay_distinct() {
        let a = name(&format!("{}(x) == a", "f".repeat(100)));
        let b = name(&format!("{}(x) == b", "f".repeat(100)));
        assert!(a != b && a.len() == 80);
    }
}
