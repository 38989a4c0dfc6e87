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

proofs! { stateful:
    reading(stacks(), looks_for), (stacks(), moves_to_top);
    commuting(stacks(), push, remove_all, |a, b| a != b), (stacks(), push, push, |a, b| a != b);
    idempotent(stacks(), remove_all), (stacks(), push);
    undo(stacks(), push, pop), (stacks(), push, remove_all);
    copying(stacks(), through_json), (stacks(), without_zeros);
}
