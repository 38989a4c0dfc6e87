//! Derives a text from the rules, with one group of choices for each rule and alternative.

use mt_core::case::{Case, discard};
use mt_core::choice::Rng;
use mt_core::generate::{char_in, turn};

use super::analysis::Analysis;
use super::rules::{Check, Id, Node, Stack};

/// How often a whole text is derived before its case is discarded, and a part after a lookahead.
const TRIES: usize = 24;
const LOOKAHEAD_TRIES: usize = 8;
/// Lookaheads nest, so their tries would multiply.
const MOST_RETRIES: usize = 200;

/// Below so many rules, every choice is one that ends.
const DEEP: usize = 64;
/// Only a mutant gets here, and would overflow the stack.
const TOO_DEEP: usize = 192;
const TOO_LONG: usize = 1 << 20;

/// Tells the groups of a node from all others, so that only those trade places.
fn label(id: Id) -> u64 {
    0x6772_616d << 32 | id as u64
}

pub(super) fn text(case: &Case, grammar: &Analysis) -> String {
    let targets = &grammar.targets;
    // A costly run has too few cases for all targets. The turn of the simplest case comes again.
    let turns = if case.options.is_costly() {
        1
    } else {
        targets.len() + 1
    };
    let turn = turn(case, turns).map(|turn| if turn == targets.len() { 7 } else { turn });
    let target = case.chooser.random(|rng| {
        let any = rng.one_in(2).then(|| rng.below(targets.len()));
        targets.get(turn.or(any)?)
    });
    let way = target.map_or_else(Vec::new, |target| grammar.way_to(*target));
    let mut text = None;
    case.chooser.retried(TRIES, &mut |tried| {
        let mut derivation = Derivation::new(case, grammar, tried);
        // A target may be an alternative that an earlier one hides.
        derivation.derive(0, if tried < TRIES * 3 / 4 { &way } else { &[] });
        let check = grammar.rules.check.as_ref();
        text = Some(derivation.text).filter(|text| check.is_none_or(|check| check(text)));
        text.is_some()
    });
    text.unwrap_or_else(|| discard("the grammar, whose lookahead or order refuses what is derived"))
}

struct Derivation<'a> {
    case: &'a Case,
    grammar: &'a Analysis,
    text: String,
    stack: Vec<String>,
    depth: usize,
    /// How many more choices may make the text grow.
    budget: usize,
    /// One of so many recursive repetitions has more elements than it must.
    sparseness: usize,
    retries: usize,
}

impl<'a> Derivation<'a> {
    /// Each try is smaller, and so more likely to parse.
    fn new(case: &'a Case, grammar: &'a Analysis, tried: usize) -> Self {
        let (budget, sparseness) = case.chooser.random(|rng| {
            let most = rng.size * rng.pick(&[1, 1, 1, 2, 2, 8]) / (2 + tried);
            (2 + rng.below(most), rng.pick(&[1, 2, 2, 3, 6]))
        });
        Self {
            case,
            grammar,
            text: String::new(),
            stack: Vec::new(),
            depth: 0,
            budget,
            sparseness,
            retries: 0,
        }
    }

    /// `way` is the nodes below this one that the case is steered through.
    fn derive(&mut self, id: Id, way: &[Id]) {
        let (case, grammar) = (self.case, self.grammar);
        let below = |child: &Id| way.strip_prefix(&[*child]).unwrap_or_default();
        match &grammar.rules.nodes[id] {
            Node::Literal(text) => self.text += text,
            Node::AnyCase(text) => self.any_case(text),
            Node::Chars(ranges) => self.text.push(char_in(case, ranges)),
            Node::Supplied(generator) => self.text += &generator.build(case),
            Node::Rule { body, .. } => {
                if self.depth > TOO_DEEP || self.text.len() > TOO_LONG {
                    discard("the grammar, as the text is too deep or too long");
                }
                self.depth += 1;
                case.chooser
                    .group(label(id), || self.derive(*body, below(body)));
                self.depth -= 1;
            }
            Node::Sequence(parts) => {
                // The gaps of a sequence are one node, and only the first is steered.
                let steered = parts.iter().position(|part| way.first() == Some(part));
                for (position, part) in parts.iter().enumerate() {
                    self.derive(
                        *part,
                        if steered == Some(position) {
                            &way[1..]
                        } else {
                            &[]
                        },
                    );
                }
            }
            Node::Alternatives(all) | Node::Gap(all) => case.chooser.group(label(id), || {
                let steered = all.iter().position(|one| way.first() == Some(one));
                let random =
                    |rng: &mut Rng| steered.unwrap_or_else(|| self.alternative(id, all, rng));
                let one = &all[case.chooser.variant(all.len(), &random)];
                self.spend(usize::from(!grammar.is_flat[*one]));
                self.derive(*one, below(one));
            }),
            &Node::Repetition {
                min,
                max,
                element,
                gap,
            } => case.chooser.list(min, max, |given| {
                let least = min.max(usize::from(!way.is_empty()));
                let len = given.unwrap_or_else(|| {
                    let more = case
                        .chooser
                        .random(|rng| self.repeats(element, max - min, rng));
                    (min + more).max(least).min(max)
                });
                self.spend((len - min).min(if grammar.is_flat[element] { 1 } else { len }));
                for position in 0..len {
                    case.chooser.group(0, || {
                        self.derive(element, if position == 0 { below(&element) } else { &[] });
                        if let Some(gap) = gap.filter(|_| position + 1 < len) {
                            self.derive(gap, &[]);
                        }
                    });
                }
            }),
            Node::Checked(rest, check) => self.checked(*rest, below(rest), check),
            Node::Push(part) => {
                let start = self.text.len();
                self.derive(*part, below(part));
                self.stack.push(self.text[start..].into());
            }
            Node::Stack(action) => self.use_stack(*action),
        }
    }

    fn spend(&mut self, amount: usize) {
        self.budget = self.budget.saturating_sub(amount);
    }

    fn must_end(&self) -> bool {
        self.budget == 0 || self.depth > DEEP
    }

    fn alternative(&self, id: Id, all: &[Id], rng: &mut Rng) -> usize {
        let mut position = rng.below(all.len());
        if let Node::Gap(_) = self.grammar.rules.nodes[id] {
            // Words mostly need a space between them, and other tokens do not.
            let follows_word = self.text.ends_with(char::is_alphanumeric);
            if !rng.one_in(12) {
                position = usize::from(rng.one_in(6) != follows_word);
            }
        }
        match self.must_end() && !self.grammar.is_flat[all[position]] {
            true => 0,
            false => position,
        }
    }

    /// How many elements a repetition has beyond its least.
    fn repeats(&self, element: Id, most: usize, rng: &mut Rng) -> usize {
        let is_flat = self.grammar.is_flat[element];
        let more = match rng.below(32) {
            _ if self.must_end() => usize::from(is_flat && rng.one_in(3)),
            _ if !is_flat && !rng.one_in(self.sparseness) => 0,
            _ if most == 1 => usize::from(!rng.one_in(3)),
            0..4 if is_flat && most <= 64 => most,
            4 if is_flat => rng.below(24),
            _ => rng.pick(&[0, 1, 1, 1, 2, 2, 3, 4]),
        };
        more.min(most)
    }

    fn any_case(&mut self, text: &str) {
        let mut spellings = vec![
            text.into(),
            text.to_ascii_lowercase(),
            text.to_ascii_uppercase(),
        ];
        spellings.dedup();
        let random = |rng: &mut Rng| rng.below(spellings.len()) * rng.below(2);
        match &spellings[..] {
            [only] => self.text += only,
            all => self.text += &all[self.case.chooser.variant(all.len(), &random)],
        }
    }

    /// The last try stands, as the lookahead may be about what comes later.
    fn checked(&mut self, rest: Id, way: &[Id], check: &Check) {
        let (start, stack, case) = (self.text.len(), self.stack.clone(), self.case);
        case.chooser.retried(LOOKAHEAD_TRIES, &mut |tried| {
            self.retries += usize::from(tried > 0);
            self.text.truncate(start);
            self.stack.clone_from(&stack);
            self.derive(rest, way);
            self.retries > MOST_RETRIES || check(&self.text[start..])
        });
    }

    fn use_stack(&mut self, action: Stack) {
        let len = self.stack.len();
        let top = len.saturating_sub(1);
        let index = |index: i32| match usize::try_from(index) {
            Ok(index) => index.min(len),
            Err(_) => len.saturating_sub(index.unsigned_abs() as usize),
        };
        match action {
            Stack::Peek | Stack::Pop => self.text += &self.stack[top..].concat(),
            Stack::PeekAll | Stack::PopAll => self.text.extend(self.stack.iter().rev().cloned()),
            Stack::Slice(start, end) => {
                let slice = self.stack.get(index(start)..end.map_or(len, index));
                self.text += &slice.unwrap_or_default().concat();
            }
            Stack::Drop => {}
        }
        match action {
            Stack::Pop | Stack::Drop => self.stack.truncate(top),
            Stack::PopAll => self.stack.clear(),
            _ => {}
        }
    }
}
