//! Relations for functions that turn a title into the last part of a URL.

#![deny(missing_docs)]

fn padded(title: &str) -> String {
    format!("{}{title} ", " ".repeat(metamorphic::draw(0..3usize)))
}

metamorphic::pack! {
    /// What every slug function must satisfy.
    pub slugs(slug: fn(String) -> String) {
        for title: String {
            /// Spaces around a title are an accident of typing.
            ignores_padding: slug(padded(title)) == slug(title);
            /// Titles that differ only in ASCII case share a page.
            ignores_case: slug(title.to_ascii_uppercase()) == slug(title);
        }

        // A slug of a slug is the same slug.
        use metamorphic::packs::general::idempotent(slug);
    }
}
