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

/// The reported inputs are in a file that no generator reads. A third field repeats the last char.
#[test]
fn each_fault_is_there_and_no_example_shows_it() {
    let mut faults: Vec<(&str, &[&str], Box<dyn Fn(&str) -> bool>)> = Vec::new();
    for &(name, examples, holds) in later::ALL {
        faults.push((name, examples, Box::new(holds)));
    }
    for &(name, examples, holds) in known::OF_ONE_TEXT {
        faults.push((
            name,
            examples,
            Box::new(move |text| holds(text) != Some(false)),
        ));
    }
    let mut wrong = Vec::new();
    for line in include_str!("../witnesses.txt").lines() {
        let fields = Vec::from_iter(line.split('\t'));
        let times = fields.get(2).map_or(0, |times| times.parse().unwrap());
        let witness =
            fields[1].replace("\\n", "\n") + &fields[1][fields[1].len() - 1..].repeat(times);
        let (name, examples, holds) = faults.iter().find(|fault| fault.0 == fields[0]).unwrap();
        if holds(&witness) || !examples.iter().all(|example| holds(example)) {
            wrong.push(name);
        }
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}
