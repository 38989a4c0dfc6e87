//! Counts which fields and variants a type refuses, to name those that no case has.

use std::cell::RefCell;

use crate::case::Case;
use crate::model::SignKind;

/// A part that is seldom drawn may be refused a few times by chance.
const ENOUGH_REFUSALS: u32 = 8;

/// Where a value stands in the struct or variant that asked for it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Place {
    pub position: usize,
    pub field: Option<&'static str>,
    pub owner: &'static str,
    pub variant: Option<&'static str>,
}

impl Place {
    fn path(self, type_name: &str) -> String {
        let kind = short(type_name);
        let Self { owner, .. } = self;
        let variant = self
            .variant
            .map_or(String::new(), |name| format!("::{name}"));
        let field = self.field.map_or(self.position.to_string(), str::to_owned);
        match owner {
            "" => format!("`{kind}`"),
            _ => format!("`{owner}{variant}.{field}`, of the type `{kind}`,"),
        }
    }
}

/// The name of a type without its modules.
pub(super) fn short(type_name: &str) -> String {
    let pieces = type_name.split_inclusive(['<', '>', '(', '[', ' ', '&']);
    pieces
        .map(|piece| piece.rsplit("::").next().unwrap_or(piece))
        .collect()
}

struct Part {
    path: String,
    /// For a part that its type asked for: its place and its type.
    key: Option<(Place, &'static str)>,
    refusals: u32,
    is_accepted: bool,
}

#[derive(Default)]
pub(super) struct Refusals(RefCell<Vec<Part>>);

impl Refusals {
    /// The number of the part with this path.
    pub(super) fn part(&self, path: String, key: Option<(Place, &'static str)>) -> usize {
        let parts = &mut *self.0.borrow_mut();
        let known = parts
            .iter()
            .position(|part| part.path == path && part.key == key);
        known.unwrap_or_else(|| {
            parts.push(Part {
                path,
                key,
                refusals: 0,
                is_accepted: false,
            });
            parts.len() - 1
        })
    }

    pub(super) fn count(&self, number: usize, is_accepted: bool) {
        let part = &mut self.0.borrow_mut()[number];
        part.refusals = part.refusals.saturating_add(u32::from(!is_accepted));
        part.is_accepted |= is_accepted;
    }

    /// For a part that cannot even be tried.
    pub(super) fn never(&self, path: String) {
        let number = self.part(path, None);
        self.0.borrow_mut()[number].refusals = ENOUGH_REFUSALS;
    }

    /// Such a part is counted only from its first refusal on.
    pub(super) fn count_at(&self, place: Place, type_name: &'static str, is_accepted: bool) {
        let key = Some((place, type_name));
        let known = self.0.borrow().iter().position(|part| part.key == key);
        let number =
            known.or_else(|| (!is_accepted).then(|| self.part(place.path(type_name), key)));
        if let Some(number) = number {
            self.count(number, is_accepted);
        }
    }

    /// Rehearsals are no cases.
    pub(super) fn forget_acceptances(&self) {
        for part in self.0.borrow_mut().iter_mut() {
            // A part that was mostly accepted needs no watching, unless it is refused again.
            if std::mem::take(&mut part.is_accepted) {
                part.refusals = 0;
            }
        }
    }

    pub(super) fn report(&self, case: &Case) {
        for part in self.0.borrow().iter().filter(|part| part.refusals > 0) {
            if part.is_accepted || part.refusals >= ENOUGH_REFUSALS {
                case.watch
                    .expect(SignKind::PartAccepted, &part.path, part.is_accepted);
            }
        }
    }
}
