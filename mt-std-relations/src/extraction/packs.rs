//! The pack for reading invoices. Fields are compared after normalising.

use mt_core::compare::Verdict;

use super::{
    Fields, Invoice, add_blank_lines, add_decoration, normalised, remove_supplier_id, replace_total,
};

trait Normalised {
    fn normalised(self) -> Fields;
}

impl Normalised for Fields {
    #[inline]
    fn normalised(self) -> Fields {
        normalised(self)
    }
}

#[inline]
fn with_total_of(mut fields: Fields, invoice: &Invoice) -> Fields {
    fields.extend(invoice.fields().remove_entry("total"));
    fields
}

/// Every value is that of one invoice, and none comes from the other.
#[inline]
fn is_unblended(fields: &Fields, first: &Invoice, second: &Invoice) -> Verdict {
    let is_from = |invoice: &Invoice| {
        invoice
            .fields()
            .iter()
            .all(|(name, value)| fields.get(name).is_none_or(|found| found == value))
    };
    Verdict::check(is_from(first) || is_from(second), || {
        "the fields are those of neither invoice".into()
    })
}

mt_core::pack! {
    /// For a system that reads `number`, `supplier_id`, `date` and `total` from an invoice's text.
    pub invoices(extract: fn(String) -> Fields) {
        for invoice: Invoice, other: Invoice {
            /// Applies to every extractor. This known answer catches one that ignores its input.
            reads_every_field: extract(invoice.text()).normalised() == invoice.fields();
            /// Applies if layout carries no meaning.
            ignores_blank_lines: { let text = invoice.text(); extract(add_blank_lines(text)).normalised() == extract(text).normalised() }
            /// Applies to every extractor.
            ignores_decoration: { let text = invoice.text(); extract(add_decoration(text)).normalised() == extract(text).normalised() }
            /// Applies to every extractor.
            new_total_changes_only_the_total: {
                let changed = replace_total(invoice);
                extract(changed.text()).normalised() == with_total_of(extract(invoice.text()).normalised(), changed)
            }
            /// Applies if a missing field is left out, empty or `null`.
            removed_id_is_not_invented: extract(remove_supplier_id(invoice).text()).normalised().get("supplier_id") == None;
            /// Applies if the extractor reads one of two invoices, or declines.
            second_invoice_is_not_blended: is_unblended(extract(format!("{}\n{}", invoice.text(), other.text())).normalised(), invoice, other);
        }
    }
}
