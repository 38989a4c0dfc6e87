/// A key, and whether this is the start or the end of its write.
type Event = (u8, bool);

fn in_order(keys: &[u8]) -> Vec<Event> {
    keys.iter()
        .flat_map(|&key| [(key, false), (key, true)])
        .collect()
}

/// Whatever comes first ends before it starts, and the last write is lost.
fn hasty(keys: &[u8]) -> Vec<Event> {
    let mut log = in_order(&keys[..keys.len() - 1]);
    log.swap(0, 1);
    log
}

fn causes(cause: Event, effect: Event) -> bool {
    cause.0 == effect.0 && !cause.1 && effect.1
}

fn once_each(keys: &[u8], memory: usize) -> Vec<u8> {
    (0..keys.len())
        .filter(|&at| !keys[at.saturating_sub(memory)..at].contains(&keys[at]))
        .map(|at| keys[at])
        .collect()
}

fn rescans(keys: &[u8]) -> Vec<u8> {
    (0..keys.len()).flat_map(|at| keys[..at].to_vec()).collect()
}

proofs! { traces:
    ordering (in_order, |a, b| a != b || a % 2 == 0, causes), (hasty, |a, b| a != b, causes);
    retries (|keys| once_each(keys, usize::MAX)), (|keys| once_each(keys, 1));
    bounded_work (in_order, 2.0), (rescans, 2.0);
}
