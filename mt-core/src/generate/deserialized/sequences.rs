//! Finds the elements of whatever takes a sequence: a list, or a tuple, which complains of its length.

use super::complaint::{Complaint, Log};
use super::data::Data;
use super::learning::{Hole, Learner};
use super::shape::Shape;

const LONGEST_TUPLE: usize = 32;

impl Learner<'_> {
    /// Without the alternatives whose examples do not fit, if any does.
    fn narrowed(&self, shape: Shape, fits: &dyn Fn(Data) -> bool) -> Shape {
        let defined = match &shape {
            Shape::Named(position) => &self.definitions[*position].shape,
            other => other,
        };
        let Shape::OneOf(all) = defined else {
            return shape;
        };
        let fits = |shape: &&Shape| shape.example(&self.definitions).is_some_and(fits);
        let kept = Vec::from_iter(all.iter().filter(fits).cloned());
        if kept.is_empty() || kept.len() == all.len() {
            return shape;
        }
        Shape::one_of(kept, &self.definitions)
    }

    pub(super) fn sequence(&mut self, hole: &Hole<'_>, log: &Log, expected: &str) -> Shape {
        let is_short = |items: &[Data]| {
            let complaints = (hole.probe)(Data::List(items.to_vec())).beyond(log).0;
            complaints.iter().any(|complaint| {
                matches!(complaint, Complaint::Short(len, text) if *len == items.len() && text.starts_with(expected))
            })
        };
        if !is_short(&[]) {
            let path = format!("{}[_]", hole.path);
            let item = self.inner((hole, log), path.clone(), &|data| Data::List(vec![data]));
            return Shape::List(Box::new(self.part(&path, item)));
        }
        let (mut shapes, mut examples) = (Vec::new(), Vec::new());
        while shapes.len() < LONGEST_TUPLE && is_short(&examples) {
            let with = |data| [&examples[..], &[data]].concat();
            let path = format!("{}.{}", hole.path, shapes.len());
            let mut shape = self.inner((hole, log), path, &|data| Data::List(with(data)));
            // Another untagged variant may have answered too. This one gets to the next element.
            let goes_on = |data| {
                let items = with(data);
                let longer = Data::List([&items[..], &[Data::STOP]].concat());
                let is_long = |complaint: &Complaint| matches!(complaint, Complaint::Short(_, text) if text.ends_with(" in sequence"));
                is_short(&items) || (hole.probe)(longer).beyond(log).0.iter().any(is_long)
            };
            if log.untagged().is_some() {
                shape = self.narrowed(shape, &goes_on);
            }
            let example = self.example(&shape);
            shapes.push(shape);
            let Some(example) = example else { break };
            examples.push(example);
        }
        self.part(&format!("{}(…)", hole.path), Shape::Tuple(shapes))
    }
}
