//! Reaching into a tree of choices by position.

use super::Choice;

/// The positions that lead from the root of a record to one choice.
pub(crate) type Path = Vec<usize>;

impl Choice {
    pub(crate) fn at(&self, path: &[usize]) -> &Self {
        path.iter().fold(self, |choice, &index| choice.item(index))
    }

    pub(crate) fn edit(&mut self, path: &[usize], edit: impl FnOnce(&mut Self)) {
        if let Some(choice) = path
            .iter()
            .try_fold(self, |choice, &index| choice.items_mut()?.get_mut(index))
        {
            edit(choice);
        }
    }

    pub(crate) fn edit_items(&mut self, path: &[usize], edit: impl FnOnce(&mut Vec<Self>)) {
        self.edit(path, |choice| choice.items_mut().map_or((), edit));
    }

    pub(crate) fn set_int(&mut self, path: &[usize], value: i128) {
        self.edit(path, |choice| {
            if let Self::Int(int) = choice {
                int.value = value.clamp(int.low, int.high);
            }
        });
    }

    pub(crate) fn walk(&self, path: &mut Path, visit: &mut dyn FnMut(&[usize], &Self)) {
        visit(path, self);
        for (index, item) in self.items().iter().enumerate() {
            path.push(index);
            item.walk(path, visit);
            path.pop();
        }
    }

    pub(crate) fn walk_mut(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        visit(self);
        self.items_mut()
            .into_iter()
            .flatten()
            .for_each(|item| item.walk_mut(visit));
    }
}
