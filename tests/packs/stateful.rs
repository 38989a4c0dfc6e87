use metamorphic::generate::States;

fn stacks() -> States<Vec<u8>> {
    metamorphic::states! {
        let mut stack = Vec::new();
        for top: u8 { stack.push(top); }
        stack.pop();
    }
}

fn looks_for(stack: &mut Vec<u8>, item: u8) {
    if stack.contains(&item) {
        stack.shrink_to_fit();
    }
}

fn moves_to_top(stack: &mut Vec<u8>, item: u8) {
    if let Some(position) = stack.iter().position(|known| *known == item) {
        stack.remove(position);
        stack.push(item);
    }
}

fn push(stack: &mut Vec<u8>, item: u8) {
    stack.push(item);
}

fn remove_all(stack: &mut Vec<u8>, item: u8) {
    stack.retain(|known| *known != item);
}

fn pop(stack: &mut Vec<u8>, _: u8) {
    stack.pop();
}

fn through_json(stack: &[u8]) -> Vec<u8> {
    serde_json::from_value(stack.into()).unwrap()
}

fn without_zeros(stack: &[u8]) -> Vec<u8> {
    stack.iter().copied().filter(|item| *item != 0).collect()
}

/// Hands out a slice's items, with a fault in each method that has a default.
struct Sloppy<'a>(&'a [u8], usize);

impl Iterator for Sloppy<'_> {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.1, Some(self.1))
    }

    fn nth(&mut self, n: usize) -> Option<u8> {
        self.0.get(n).copied()
    }

    fn fold<B, F: FnMut(B, u8) -> B>(self, start: B, add: F) -> B {
        self.0.chunks_exact(2).flatten().copied().fold(start, add)
    }
}

impl DoubleEndedIterator for Sloppy<'_> {
    fn next_back(&mut self) -> Option<u8> {
        self.next()
    }

    fn nth_back(&mut self, n: usize) -> Option<u8> {
        self.nth(n)
    }

    fn rfold<B, F: FnMut(B, u8) -> B>(self, start: B, add: F) -> B {
        self.fold(start, add)
    }
}

fn sloppy(items: &[u8]) -> Sloppy<'_> {
    Sloppy(items, items.len())
}

proofs! { stateful:
    reading(stacks(), looks_for), (stacks(), moves_to_top);
    commuting(stacks(), push, remove_all, |a, b| a != b), (stacks(), push, push, |a, b| a != b);
    idempotent(stacks(), remove_all), (stacks(), push);
    undo(stacks(), push, pop), (stacks(), push, remove_all);
    copying(stacks(), through_json), (stacks(), without_zeros);
    iterator(str::chars), (sloppy);
    double_ended(|items: &[u8]| items.iter()), (sloppy);
}
