//! Uses the pack of another crate on its own function.

/// The words of `title` in lower case, joined by `separator`.
pub fn slug(title: &str, separator: &str) -> String {
    let words = title
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    Vec::from_iter(words).join(separator).to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::slug;

    fn keeps_empty_words(title: &str, separator: &str) -> String {
        title.replace(' ', separator).to_lowercase()
    }

    metamorphic::metamorphic! {
        #[mt(catches(slug = keeps_empty_words))]
        dashes: use slug_relations::slugs(|title| slug(title, "-"));

        #[mt(skip(ignores_padding), cases = 50)]
        short: use slug_relations::slugs(|title| slug(title, "_"), title in "[A-Za-z ]{1,12}");
    }
}
