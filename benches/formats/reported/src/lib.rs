//! Each function says whether a text obeys a relation, or gives `None` if it is invalid.

pub mod known;
pub mod later;

use std::panic::{UnwindSafe, catch_unwind};

/// Where shallower faults stand in front, a violation counts only if it goes away with the reported
/// fault's trigger.
fn only(
    trigger: &str,
    without: &str,
    text: &str,
    holds: impl Fn(&str) -> Option<bool> + Copy + UnwindSafe,
) -> Option<bool> {
    let holds = |text: &str| catch_unwind(move || holds(text)).ok().flatten();
    Some(holds(text)? || holds(&text.replace(trigger, without)) != Some(true))
}

/// A fault's name, examples and relation.
pub type Fault<Verdict> = (&'static str, &'static [&'static str], fn(&str) -> Verdict);

pub type Holds = Box<dyn Fn(&str) -> bool + Send + Sync>;

/// The examples and the relation of a fault that one text shows.
pub fn of_one_text(fault: &str) -> (&'static [&'static str], Holds) {
    if let Some(&(_, examples, holds)) = later::ALL.iter().find(|row| row.0 == fault) {
        return (examples, Box::new(holds));
    }
    let row = known::OF_ONE_TEXT.iter().find(|row| row.0 == fault);
    let &(_, examples, holds) = row.unwrap_or_else(|| panic!("there is no fault named {fault}"));
    (examples, Box::new(move |text| holds(text) != Some(false)))
}

/// The reported inputs are in a file that no generator reads. A third field repeats the last char.
#[test]
fn each_fault_is_there_and_no_example_shows_it() {
    let mut wrong = Vec::new();
    for line in include_str!("../witnesses.txt").lines() {
        let fields = Vec::from_iter(line.split('\t'));
        let times = fields.get(2).map_or(0, |times| times.parse().unwrap());
        let witness =
            fields[1].replace("\\n", "\n") + &fields[1][fields[1].len() - 1..].repeat(times);
        let (examples, holds) = of_one_text(fields[0]);
        if holds(&witness) || !examples.iter().all(|example| holds(example)) {
            wrong.push(fields[0]);
        }
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}
