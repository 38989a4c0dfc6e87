//! Guesses from the source which functions may touch files, the network or processes.

use std::collections::BTreeSet;
use std::path::Path;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use super::api::{Function, Ty};

/// A word with `::` counts only as the start of a path, since `process` is also a common name.
const REACHING_OUT: &str = "fs:: OpenOptions DirBuilder read_dir canonicalize TcpStream TcpListener UdpSocket UnixStream UnixListener \
    to_socket_addrs process:: stdin set_var remove_var set_current_dir libc nix:: rustix winapi windows_sys reqwest ureq hyper:: \
    curl:: tempfile walkdir rusqlite sqlx postgres:: redis::";

/// Crates often have a type or a variant of these names, so they count only beside an import.
const AMBIGUOUS: [&str; 2] = ["File", "Command"];

/// A function as it stands in the source.
struct Definition {
    name: String,
    /// The words in the head of its `impl`.
    owner: BTreeSet<String>,
    words: BTreeSet<String>,
    /// The word that makes it suspect.
    cause: Option<String>,
}

#[derive(Default)]
pub struct Effects {
    definitions: Vec<Definition>,
    /// Names that are imported from what reaches out, or declared in an `extern` block.
    suspect: BTreeSet<String>,
}

fn words(tokens: &[TokenTree]) -> BTreeSet<String> {
    let of_token = |token: &TokenTree| match token {
        TokenTree::Ident(word) => BTreeSet::from([word.to_string()]),
        TokenTree::Group(group) => words(&Vec::from_iter(group.stream())),
        _ => BTreeSet::new(),
    };
    let path_starts = tokens.windows(2).filter_map(|pair| match pair {
        [TokenTree::Ident(word), TokenTree::Punct(next)]
            if next.as_char() == ':' && next.spacing() == Spacing::Joint =>
        {
            Some(format!("{word}::"))
        }
        _ => None,
    });
    tokens
        .iter()
        .flat_map(of_token)
        .chain(path_starts)
        .collect()
}

fn reaches_out(word: &str) -> bool {
    REACHING_OUT.split_whitespace().any(|known| known == word)
}

impl Effects {
    pub fn of(folder: &Path) -> Self {
        let mut effects = Self::default();
        for file in mt_core::files::rust_sources(folder) {
            // The compiler has accepted the files that matter.
            let code = mt_core::files::read_text(&file).unwrap_or_default();
            effects.scan(code.parse().unwrap_or_default(), &BTreeSet::new());
        }
        while let Some((position, cause)) = effects.next_suspect() {
            effects.definitions[position].cause = Some(cause);
        }
        effects
    }

    fn scan(&mut self, code: TokenStream, owner: &BTreeSet<String>) {
        let tokens = Vec::from_iter(code);
        let ends_item = |token: &TokenTree| match token {
            TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
            other => other.to_string() == ";",
        };
        for item in tokens.split_inclusive(ends_item) {
            let keyword = |word: &str| {
                item.iter()
                    .position(|token| matches!(token, TokenTree::Ident(found) if found == word))
            };
            let Some((last, head)) = item.split_last() else {
                continue;
            };
            if let Some(name) = keyword("fn").and_then(|at| item.get(at + 1)) {
                self.definitions.push(Definition {
                    name: name.to_string(),
                    owner: owner.clone(),
                    words: words(item),
                    cause: None,
                });
            } else if keyword("use").is_some() {
                self.import(words(item));
            } else if let TokenTree::Group(body) = last {
                let known = self.definitions.len();
                if !words(head).contains("test") {
                    self.scan(
                        body.stream(),
                        &if keyword("impl").is_some() {
                            words(head)
                        } else {
                            owner.clone()
                        },
                    );
                }
                if keyword("extern").is_some() {
                    self.definitions[known..]
                        .iter_mut()
                        .for_each(|foreign| foreign.cause = Some("extern".into()));
                }
            }
        }
    }

    /// Notes the names that a `use` with these words takes from what reaches out.
    fn import(&mut self, mut words: BTreeSet<String>) {
        let is_own = words.contains("crate::") || words.contains("super::");
        let is_suspect = |word: &String| {
            reaches_out(word) || reaches_out(&format!("{word}::")) || AMBIGUOUS.contains(&&**word)
        };
        if is_own || !words.iter().any(is_suspect) {
            return;
        }
        let syntax = [
            "use", "pub", "crate", "std", "self", "as", "io", "cfg", "feature",
        ];
        words.retain(|word| {
            word.starts_with(char::is_lowercase)
                && !word.ends_with(':')
                && !syntax.contains(&&**word)
        });
        self.suspect.extend(words);
        self.suspect.extend(AMBIGUOUS.map(String::from));
    }

    /// A function that names something suspect. Many types have a `new`, so a method counts
    /// only beside its type, or if no other function has its name.
    fn next_suspect(&self) -> Option<(usize, String)> {
        let is_unique = |name: &str| {
            self.definitions
                .iter()
                .filter(|other| other.name == name)
                .count()
                == 1
        };
        let suspects = Vec::from_iter(
            self.definitions
                .iter()
                .filter(|definition| definition.cause.is_some()),
        );
        let cause_in = |caller: &Definition| {
            let direct = caller
                .words
                .iter()
                .find(|word| reaches_out(word) || self.suspect.contains(*word));
            let is_called = |callee: &&&Definition| {
                let is_near = || {
                    callee.owner.iter().any(|word| {
                        word != "impl"
                            && (caller.words.contains(word) || caller.owner.contains(word))
                    })
                };
                caller.words.contains(&callee.name)
                    && (callee.owner.is_empty()
                        || is_near()
                        || (is_unique(&callee.name) && callee.name != "new"))
            };
            direct
                .cloned()
                .or_else(|| suspects.iter().find(is_called)?.cause.clone())
        };
        let clean = self
            .definitions
            .iter()
            .enumerate()
            .filter(|(_, definition)| definition.cause.is_none());
        clean
            .filter_map(|(position, definition)| Some((position, cause_in(definition)?)))
            .next()
    }

    /// Why the function is not run unless it is named.
    pub fn objection(&self, function: &Function) -> Option<String> {
        if function.is_unsafe {
            return Some("it is `unsafe`".into());
        }
        if let Some(objection) = function
            .view
            .as_ref()
            .and_then(|maker| self.objection(maker))
        {
            return Some(objection);
        }
        let owner = match &function.owner {
            Some(Ty::Own(path, _)) => path.rsplit("::").next(),
            _ => None,
        };
        let is_it = |definition: &&Definition| {
            definition.name == function.name
                && owner.is_none_or(|owner| definition.owner.contains(owner))
        };
        let cause = self
            .definitions
            .iter()
            .filter(is_it)
            .find_map(|definition| definition.cause.as_ref())?;
        Some(format!(
            "it may touch files, the network or processes, by way of `{}`",
            cause.trim_end_matches(':')
        ))
    }
}
