//! Packs for reading fields from documents. Fields are compared after normalising.

use mt_core::compare::Verdict;
use mt_core::generate::{Gen, draw, from_fn};
use proptest::arbitrary::any;

use super::schema::{Quoted, Schema, fields, leaves};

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

#[inline]
fn invoice_texts() -> Gen<String> {
    from_fn(|| draw(any::<Invoice>()).text())
}

crate::pack! {
    /// For a system that reads any serialisable type from a document. Replace `document`, which is
    /// an invoice by default, with your own.
    pub records<T: Schema>(extract: fn(String) -> T) {
        for document: String in invoice_texts() {
            /// Applies if layout carries no meaning.
            ignores_blank_lines: fields(extract(add_blank_lines(document))) == fields(extract(document));
            /// Applies to every extractor.
            ignores_decoration: fields(extract(add_decoration(document))) == fields(extract(document));
            /// Applies if no field is worked out from another, as a sum is.
            a_changed_value_changes_only_its_field: {
                let before = leaves(extract(document));
                let quoted = Quoted::among(before, document);
                fields(extract(quoted.changed_in(document))) == quoted.changed_among(before)
            }
            /// Applies if a field that the document lacks may be left out, empty or zero.
            #[mt(allow(constant_output))]
            a_removed_value_is_not_invented: {
                let quoted = Quoted::among(leaves(extract(document)), document);
                quoted.is_not_invented(leaves(extract(quoted.removed_from(document))), document)
            }
        }
    }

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
