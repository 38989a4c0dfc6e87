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

proofs! { extraction:
    invoices (by_label), (by_line_number), (last_total), (|_| by_label("Invoice number: INV-1000\nTotal: $1.00"));
}
