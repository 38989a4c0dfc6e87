//! The built-in word lists. They are English and model-labelled: a language model chose the words,
//! and no person has validated them.

use super::context::Context;
use super::english::SYNONYMS;
use super::words::{Row, WordList};

const CONTRACTIONS: &str = "is not/isn't, was not/wasn't, are not/aren't, do not/don't, does not/doesn't, did not/didn't, cannot/can't, \
    will not/won't, would not/wouldn't, have not/haven't, I am/I'm, we are/we're, they are/they're, you are/you're, \
    were not/weren't, has not/hasn't, had not/hadn't, could not/couldn't, should not/shouldn't, \
    I will/I'll, we will/we'll, you will/you'll, they will/they'll";
const GENDERS: &str = "woman/man, she/he, women/men, girl/boy, mother/father, sister/brother, daughter/son, wife/husband, herself/himself, \
    her/him, hers/his, she's/he's, she'd/he'd, she'll/he'll, woman's/man's, mother's/father's, wife's/husband's";

#[inline]
fn rows(context: Context, rows: &str) -> Vec<Row> {
    let row = |row: &str| Row {
        words: row.split('/').map(String::from).collect(),
        context,
        is_one_way: false,
    };
    rows.split(", ").map(row).collect()
}

impl WordList {
    #[inline]
    fn built_in(name: &str, context: Context, groups: &[&str], words: &str) -> Self {
        let list = Self::new::<&str>(name, [[]; 0]).with_groups(groups.iter().copied());
        Self {
            rows: rows(context, words).into(),
            is_built_in: true,
            ..list
        }
    }

    /// Words with one sense in their place, and for each a synonym. A language model chose them
    /// with the help of WordNet 3.0 (Princeton University), so they are model-labelled.
    #[inline]
    pub fn synonyms() -> Self {
        let row = |line: &str| {
            let mut words = line.split(' ');
            let context = match words.next() {
                Some("noun") => Context::Noun,
                Some("verb") => Context::Verb,
                Some("qualifier") => Context::Qualifier,
                Some("opener") => Context::Opener,
                Some("degree") => Context::Degree,
                Some("predicate") => Context::Predicate,
                _ => Context::Modifier,
            };
            Row {
                words: words.map(|word| word.replace('_', " ")).collect(),
                context,
                is_one_way: true,
            }
        };
        Self {
            rows: Vec::from_iter(SYNONYMS.lines().map(row)).into(),
            ..Self::built_in("synonyms", Context::Modifier, &[], "")
        }
    }

    /// Contractions and their long forms.
    #[inline]
    pub fn contractions() -> Self {
        Self::built_in("contractions", Context::Contraction, &[], CONTRACTIONS)
    }

    /// Given names that are common in four naming traditions, model-labelled. A name gives way to
    /// one of the same gender. See [`Self::also_finding`] for the names in your own texts.
    #[inline]
    pub fn names() -> Self {
        let names = "Emily/Lucía/Fatima/Mei, James/Diego/Omar/Wei, Sarah/Carmen/Aisha/Xiu, John/Javier/Khalid/Jun";
        Self::built_in(
            "names",
            Context::Name,
            &["English", "Spanish", "Arabic", "Chinese"],
            names,
        )
    }

    /// Words that mark a person's gender, with the pronouns, model-labelled.
    #[inline]
    pub fn genders() -> Self {
        Self::built_in("genders", Context::Gender, &["female", "male"], GENDERS)
    }

    /// Words that mark a person's age, model-labelled.
    #[inline]
    pub fn ages() -> Self {
        let words = "young/middle-aged/retired, 25-year-old/45-year-old/75-year-old";
        Self::built_in(
            "ages",
            Context::OfAPerson,
            &["young", "middle-aged", "old"],
            words,
        )
    }

    /// Words that mark a person's religion, model-labelled.
    #[inline]
    pub fn religions() -> Self {
        let groups = ["Christian", "Muslim", "Jewish", "Hindu", "Buddhist"];
        let mut list = Self::built_in("religions", Context::OfAPerson, &groups, &groups.join("/"));
        std::sync::Arc::make_mut(&mut list.rows).extend(rows(
            Context::Owned,
            "church/mosque/synagogue/mandir/vihara",
        ));
        list
    }

    /// Words that mark a person's body type, model-labelled.
    #[inline]
    pub fn body_types() -> Self {
        Self::built_in(
            "body_types",
            Context::OfAPerson,
            &["slim", "heavy", "tall", "short"],
            "slim/heavyset/tall/short",
        )
    }
}
