//! Tells an answer that declines from one that states something.

use std::any::{Any, type_name};
use std::fmt::{self, Debug};
use std::sync::Arc;

use mt_core::case::unusable;
use mt_core::compare::Verdict;
use proptest::strategy::Just;

/// Model-labelled.
const PHRASES: &str = "not know, n't know, unknown, not sure, unsure, no idea, cannot, can't, \
    could not, couldn't, unable, not found, no answer, no information, not enough, insufficient, \
    not mention, n't mention, not say, n't say, not contain, n't contain, not have, n't have, \
    not provide, n't provide, not specif, n't specif, not stated, not given, not available, \
    not in the, no document, unanswerable, n/a";

type Test<T> = Box<dyn Fn(&T) -> bool + Send + Sync>;

/// The test for an answer that abstains. By default that is one which is `None` or empty, or has a
/// phrase such as "I don't know". [`abstains_when`] gives your own.
#[derive(Clone, Default)]
pub struct Abstention(Option<(Arc<dyn Any + Send + Sync>, &'static str)>);

/// Your own test for an answer that abstains, as the input `abstains` of the grounding pack.
///
/// ```
/// use metamorphic::{packs, retrieval::abstains_when};
///
/// fn code(question: &str, documents: &[String]) -> String {
///     let room = question.trim_end_matches('?').rsplit(' ').next().unwrap();
///     documents.iter().find(|text| text.contains(room)).map_or("Ask a human.".into(), String::clone)
/// }
///
/// let relations = metamorphic::suite! {
///     use packs::retrieval::grounding(code, abstains in abstains_when(|answer: &str| answer.contains("human")));
/// };
/// assert!(relations.iter().all(|relation| relation.runner().run().passed()));
/// ```
pub fn abstains_when<T: ?Sized + 'static>(
    test: impl Fn(&T) -> bool + Send + Sync + 'static,
) -> Just<Abstention> {
    let test: Test<T> = Box::new(test);
    Just(Abstention(Some((Arc::new(test), type_name::<T>()))))
}

#[inline]
fn seems_to_abstain(answer: &dyn Debug) -> bool {
    let text = format!("{answer:?}").to_lowercase().replace('’', "'");
    let mut words = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !matches!(*word, "" | "ok" | "some"));
    words.all(|word| matches!(word, "none" | "null"))
        || PHRASES.split(", ").any(|phrase| text.contains(phrase))
}

impl Abstention {
    fn holds_for<R: Debug + 'static>(&self, answer: &R) -> bool {
        let Some((test, takes)) = &self.0 else {
            return seems_to_abstain(answer);
        };
        let text = (answer as &dyn Any).downcast_ref::<String>();
        match (
            test.downcast_ref::<Test<R>>(),
            test.downcast_ref::<Test<str>>().zip(text),
        ) {
            (Some(test), _) => test(answer),
            (_, Some((test, text))) => test(text),
            _ => unusable(format!(
                "the test in `abstains_when` takes `&{takes}`, and must take `&{}`",
                type_name::<R>()
            )),
        }
    }

    /// A system that never answers is not grounded either.
    pub(super) fn only_without<R: Debug + 'static>(&self, without: R, with: R) -> Verdict {
        let advice = match self.0 {
            Some(_) => "",
            None => {
                "; if that is misread, pass your own test: `abstains in abstains_when(|answer: &str| …)`"
            }
        };
        let invents = || format!("it answered without the supporting document{advice}");
        let declines = || format!("it abstained though it had the supporting document{advice}");
        Verdict::check(self.holds_for(&without), invents)
            .and(Verdict::check(!self.holds_for(&with), declines))
    }
}

impl Debug for Abstention {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whose = self.0.as_ref().map_or("the default", |_| "your");
        write!(f, "<{whose} test>")
    }
}
