//! What a user's own code can say about the running case.

use std::fmt::Debug;
use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{current, shown, unusable};
use crate::model::Part;

/// Adds a `name = value` line to the report of the running case, from a transformation or a
/// comparator of your own. The value is formatted only if the case is shown.
///
/// ```
/// fn halve(x: u32) -> u32 {
///     metamorphic::note("remainder", &(x % 2));
///     x / 2
/// }
///
/// let relations = metamorphic::suite! { halve(x) * 2 == x };
/// assert_eq!(relations[0].runner().seed(1).run().value("remainder"), Some("1"));
/// ```
pub fn note(name: &str, value: &dyn Debug) {
    if let Some(case) = current().filter(|case| case.journal.wants_values()) {
        case.journal.note(name, Part::Step, shown(value));
    }
}

/// Counts the cases in which `condition` holds, under `label`.
///
/// ```
/// use metamorphic::prelude::*;
///
/// let relations = metamorphic::suite! {
///     for x in each(0..10) { classify("small", x < 3); x / 2 <= x }
/// };
/// assert!(relations[0].runner().seed(1).run().to_string().contains("30.0% small"));
/// ```
pub fn classify(label: &str, condition: bool) {
    cover(0.0, label, condition);
}

/// Like [`classify`], and fails the relation if fewer than `share` of its cases are of this kind.
///
/// ```
/// use metamorphic::prelude::*;
///
/// let relations = metamorphic::suite! {
///     for x in 0..10 { cover(0.1, "large", x > 100); x / 2 <= x }
/// };
/// assert!(!relations[0].runner().seed(1).run().passed());
/// ```
pub fn cover(share: f64, label: &str, condition: bool) {
    if !(0.0..=1.0).contains(&share) {
        unusable(format!(
            "the share in `cover({share}, {label:?}, …)` must be from 0 to 1, such as 0.1 for 10%"
        ));
    }
    match current() {
        Some(case) => {
            case.watch.saw_label(label, share, condition);
            if condition && case.options.pass_rate.is_some() {
                case.journal.edit(|notes| notes.labels.push(label.into()));
            }
        }
        None => note_stray(format!("the label {label:?}")),
    }
}

/// Labels the running relation's answers as not coming from the real system.
pub fn label_origin(origin: &str) {
    match current() {
        Some(case) => case.watch.saw_origin(origin),
        None => note_stray(format!("that answers were {origin}")),
    }
}

struct Strays {
    /// For each running relation, its number and the warnings that it is to give.
    running: Vec<(u64, Vec<String>)>,
    started: u64,
    printed: Vec<String>,
}

fn strays() -> MutexGuard<'static, Strays> {
    static STRAYS: Mutex<Strays> = Mutex::new(Strays {
        running: Vec::new(),
        started: 0,
        printed: Vec::new(),
    });
    STRAYS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Nothing says which relation a spawned thread works for, unless only one is running. A thread
/// with a name may be another test's.
fn note_stray(what: String) {
    const MOST: usize = 8;
    let message = format!(
        "another thread than the relation's gave {what}, which cannot be counted; say it on the relation's thread"
    );
    let is_new = |known: &[String]| known.len() < MOST && !known.contains(&message);
    let Strays {
        running, printed, ..
    } = &mut *strays();
    match &mut running[..] {
        [] => {}
        [(_, warnings)] if std::thread::current().name().is_none() => {
            warnings.extend(is_new(warnings).then_some(message))
        }
        _ if is_new(printed) => {
            let _ = writeln!(
                std::io::stderr(),
                "warning: {}",
                crate::text::printable(&message)
            );
            printed.push(message);
        }
        _ => {}
    }
}

/// Marks a relation as running in this process, until dropped.
pub(crate) struct Running(u64);

impl Running {
    pub(crate) fn new() -> Self {
        let Strays {
            running, started, ..
        } = &mut *strays();
        *started += 1;
        running.push((*started, Vec::new()));
        Self(*started)
    }

    /// What the relation's own threads said in vain.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let strays = strays();
        strays
            .running
            .iter()
            .find(|(number, _)| *number == self.0)
            .map(|(_, warnings)| warnings.clone())
            .unwrap_or_default()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        strays().running.retain(|(number, _)| *number != self.0);
    }
}
