//! How often the system refused one kind of request, where a case makes many.

use std::fmt;

/// The requests of one kind, such as the queries with a right join.
#[derive(Clone, Debug)]
pub struct Attempts {
    pub subject: String,
    pub tried: u64,
    pub failed: u64,
    pub first_error: Option<String>,
    /// What to do if nearly all fail.
    pub advice: String,
}

impl Attempts {
    pub(crate) fn add_to(self, all: &mut Vec<Self>) {
        match all.iter_mut().find(|known| known.subject == self.subject) {
            Some(known) => {
                known.tried += self.tried;
                known.failed += self.failed;
                known.first_error = known.first_error.take().or(self.first_error);
            }
            None => all.push(self),
        }
    }

    /// Not quite all, as an engine may notice what it lacks only once a row gets there.
    pub(crate) fn nearly_all_failed(&self) -> bool {
        self.tried >= 10 && 10 * self.failed >= 9 * self.tried
    }
}

impl fmt::Display for Attempts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            subject,
            tried,
            failed,
            ..
        } = self;
        write!(f, "{failed} of {tried} {subject} gave an error")
    }
}
