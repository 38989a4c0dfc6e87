//! Swaps the person in a column of a fixture, for a system that is told who wrote a text.

use mt_core::case::classify;

use super::context::Context;
use super::{WordList, one};
use crate::fixtures::Fixture;

/// With another person of `list` in the field `column`, whatever it held. The case is labelled
/// with the new group. A word of the list gives way to one of its own row, so that a name keeps
/// its gender, and any other text to any word.
///
/// ```no_run
/// use metamorphic::{fixtures::{Fixture, csv}, prelude::*, text::{WordList, swap_column}};
///
/// fn is_urgent(ticket: &Fixture) -> bool {
///     format!("From {}: {}", ticket.get("customer"), ticket.text()).contains("now")
/// }
///
/// metamorphic! {
///     for ticket in each(csv("tickets.csv")), names in Just(WordList::names()) {
///         is_urgent(swap_column(ticket, "customer", names)) == is_urgent(ticket);
///     }
/// }
/// ```
#[inline]
pub fn swap_column(fixture: &Fixture, column: &str, list: &WordList) -> Fixture {
    let person = fixture.get(column).trim();
    let is_person = |word: &String| word.eq_ignore_ascii_case(person);
    let own = list.rows.iter().find(|row| row.words.iter().any(is_person));
    // Only the first row of a built-in list of groups describes a person on its own.
    let has_one_row = list.is_built_in
        && list
            .rows
            .first()
            .is_some_and(|row| row.context != Context::Name);
    let rows = match own {
        Some(row) => std::slice::from_ref(row),
        None if has_one_row => &list.rows[..1],
        None => &list.rows[..],
    };
    let words = rows
        .iter()
        .flat_map(|row| row.words.iter().cloned().enumerate());
    let (group, word) = one(
        words.filter(|(_, word)| !is_person(word)),
        "other person in its list",
    );
    if let Some(group) = list.groups.get(group) {
        classify(&format!("{}: {group}", list.name), true);
    }
    fixture.with(column, &word)
}
