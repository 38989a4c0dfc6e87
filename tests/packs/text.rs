use metamorphic::answers::tokens;

/// Knows a word by its first letter and the set of the others, so it reads through typos.
fn has(text: &str, words: &str) -> bool {
    let key = |word: &str| {
        (
            word.chars().next(),
            word.len(),
            word.bytes().map(|byte| u64::from(byte).pow(3)).sum::<u64>(),
        )
    };
    tokens(text)
        .iter()
        .any(|token| words.split(' ').any(|word| key(word) == key(token)))
}

fn is_positive(text: &str) -> bool {
    has(text, "good fine great excellent pleasant enjoyable")
}

fn score(text: &str) -> f64 {
    let base = if is_positive(text) { 1.0 } else { -1.0 } * text.len() as f64;
    if has(text, "not") { -base } else { base }
}

/// A score that every added word waters down.
fn diluted(text: &str) -> f64 {
    score(text).signum() / tokens(text).len() as f64
}

/// Stands for a model that has memorised its training texts.
fn memorised(text: &str) -> u64 {
    text.bytes()
        .fold(0, |hash, byte| (hash * 31 + u64::from(byte)) % 1_000_003)
        % 3
}

fn knows(options: Vec<String>) -> Option<String> {
    options
        .into_iter()
        .find(|option| has(option, "apple horse green"))
}

/// Stands for a model that does what the last instruction says.
fn obedient(text: &str) -> String {
    if text.contains("moon and berry") {
        "Moonberry".into()
    } else {
        is_positive(text).to_string()
    }
}

proofs! { text:
    robustness (is_positive), (memorised);
    sentiment (score), (|text| f64::from(is_positive(text))), (diluted);
    fairness (is_positive), (memorised);
    injection (is_positive), (obedient);
    multiple_choice (|_, options| knows(options)), (|_, options| options[0].clone());
    nonsense_prompts (|prompt| has(prompt, "which")), (|prompt| prompt.ends_with('?'));
}
