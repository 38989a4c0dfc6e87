use metamorphic::extraction::Fields;

const LABELS: [(&str, &str); 4] = [
    ("number", "Invoice number: "),
    ("supplier_id", "Supplier ID: "),
    ("date", "Date: "),
    ("total", "Total: "),
];

fn by_label(text: &str) -> Fields {
    LABELS
        .iter()
        .filter_map(|(name, label)| {
            Some((
                name.to_string(),
                text.lines()
                    .find_map(|line| line.strip_prefix(label))?
                    .into(),
            ))
        })
        .collect()
}

fn by_line_number(text: &str) -> Fields {
    LABELS
        .iter()
        .zip(text.lines().skip(1))
        .map(|((name, _), line)| (name.to_string(), line.rsplit(": ").next().unwrap().into()))
        .collect()
}

fn last_total(text: &str) -> Fields {
    let mut fields = by_label(text);
    fields.insert(
        "total".into(),
        text.rsplit("Total: ").next().unwrap().into(),
    );
    fields
}

/// Fills each gap with a value that looks right.
fn eager(text: &str) -> Fields {
    let fill = |(name, value): (String, String)| {
        (
            name,
            if value.len() < 2 {
                "INV-1".into()
            } else {
                value
            },
        )
    };
    by_label(text).into_iter().map(fill).collect()
}

/// Reads the start of each field, and lets the whole text leak into another.
fn clipped(text: &str) -> Fields {
    let clip = |(name, value): (String, String)| (name, value.chars().take(4).collect());
    by_label(text)
        .into_iter()
        .map(clip)
        .chain([(
            "hash".into(),
            text.bytes().map(u64::from).sum::<u64>().to_string(),
        )])
        .collect()
}

proofs! { extraction:
    records (by_label), (by_line_number), (eager), (clipped);
    invoices (by_label), (by_line_number), (last_total), (|_| by_label("Invoice number: INV-1000\nTotal: $1.00"));
}
