//! Picks the user's frames out of a backtrace's text.

struct Frame<'a> {
    name: &'a str,
    /// Empty in a build without debug info. Some builds give a place and only a bare name.
    place: &'a str,
}

impl Frame<'_> {
    fn is_in(&self, crates: &[&str]) -> bool {
        let name = self.name.trim_start_matches(['<', '&']);
        let first = name.split("::").next();
        crates.iter().any(|known| first == Some(known))
    }

    fn is_ours(&self) -> bool {
        let is_our_folder = |folder: &str| {
            ["mt-core", "mt-std-relations"].contains(&folder)
                || ["mt-core-runtime-", "mt-std-relations-", "proptest-1."]
                    .iter()
                    .any(|start| folder.starts_with(start))
        };
        if self.place.is_empty() {
            return self.is_in(&["mt_core", "mt_std_relations", "proptest"])
                || self.name.contains(" as mt_core::");
        }
        self.place.split(['/', '\\']).any(is_our_folder)
    }

    fn is_standard(&self) -> bool {
        let place = self.place.replace('\\', "/");
        if place.is_empty() {
            return self.is_in(&["std", "core", "alloc", "__rustc", "__rust_try"]);
        }
        place.starts_with("/rustc/") || place.contains("/rustlib/src/rust/library/")
    }

    /// Whether it runs the case, so that no later frame is of interest.
    fn is_the_engine(&self) -> bool {
        let place = self.place.replace('\\', "/");
        self.is_ours() && (self.name.contains("::engine::") || place.contains("/src/engine/"))
    }
}

/// A line for each frame of the user's code and its dependencies, innermost first.
pub(super) fn users_frames(backtrace: &str) -> Vec<String> {
    let mut frames = Vec::<Frame<'_>>::new();
    for line in backtrace.lines().map(str::trim) {
        match (line.strip_prefix("at "), frames.last_mut()) {
            (Some(place), Some(frame)) => frame.place = place,
            _ => frames.push(Frame {
                name: line.split_once(": ").map_or(line, |(_, name)| name),
                place: "",
            }),
        }
    }
    let line = |frame: &Frame<'_>| {
        let name = if frame.name.contains("__mt_") {
            "the statement"
        } else {
            frame.name
        };
        match frame.place {
            "" => name.to_owned(),
            place => format!("{name}, at {}", place.trim_start_matches("./")),
        }
    };
    let mut lines = Vec::from_iter(
        frames
            .iter()
            .take_while(|frame| !frame.is_the_engine())
            .filter(|frame| !frame.is_ours() && !frame.is_standard())
            .map(line),
    );
    lines.dedup_by(|next, last| next == last && last.starts_with("the statement"));
    lines
}
