//! Documents for a system that extracts fields, with invoices as the example, and ways to compare fields.

mod normalise;
pub(crate) mod packs;
mod schema;

use std::collections::BTreeMap;

use mt_core::generate::{Gen, draw, from_fn, one_of};
use proptest::arbitrary::Arbitrary;

pub use normalise::{date, money, normalised};
pub use schema::Schema;

/// Field names and values. The invoice pack uses `number`, `supplier_id`, `date` and `total`.
pub type Fields = BTreeMap<String, String>;

/// An invoice whose fields are known.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Invoice {
    /// Such as `INV-1042`.
    pub number: String,
    /// Such as `S-311`.
    pub supplier_id: Option<String>,
    /// As year, month and day with dashes.
    pub date: String,
    /// In cents.
    pub total: u64,
}

impl Invoice {
    /// The document that a system reads.
    #[inline]
    pub fn text(&self) -> String {
        let supplier = self
            .supplier_id
            .as_ref()
            .map(|id| format!("Supplier ID: {id}\n"))
            .unwrap_or_default();
        format!(
            "INVOICE\nInvoice number: {}\n{supplier}Date: {}\nTotal: ${}.{:02}\n",
            self.number,
            self.date,
            self.total / 100,
            self.total % 100
        )
    }

    /// The right answer, normalised.
    #[inline]
    pub fn fields(&self) -> Fields {
        let total = format!("{}.{:02}", self.total / 100, self.total % 100);
        let fields = [
            ("number", &self.number),
            ("date", &self.date),
            ("total", &total),
        ]
        .into_iter()
        .chain(self.supplier_id.as_ref().map(|id| ("supplier_id", id)));
        normalised(
            fields
                .map(|(name, value)| (name.into(), value.clone()))
                .collect(),
        )
    }
}

impl Arbitrary for Invoice {
    type Parameters = ();
    type Strategy = Gen<Self>;

    #[inline]
    fn arbitrary_with((): ()) -> Gen<Self> {
        from_fn(|| Self {
            number: format!("INV-{}", draw(1_000..10_000)),
            supplier_id: Some(format!("S-{}", draw(100..1_000))),
            date: format!(
                "{}-{:02}-{:02}",
                draw(2020..2027),
                draw(1..=12),
                draw(1..=28)
            ),
            total: draw(100..1_000_000u64),
        })
    }
}

/// With a different total.
///
/// ```
/// # use metamorphic::extraction::*;
/// let relations = metamorphic::suite! {
///     for bill: Invoice {
///         replace_total(bill).fields() != bill.fields();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn replace_total(invoice: Invoice) -> Invoice {
    Invoice {
        total: invoice.total + draw(100..100_000u64),
        ..invoice
    }
}

/// With no supplier id.
///
/// ```
/// # use metamorphic::extraction::*;
/// let relations = metamorphic::suite! {
///     for bill: Invoice {
///         remove_supplier_id(bill).fields().len() <= bill.fields().len();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn remove_supplier_id(invoice: Invoice) -> Invoice {
    Invoice {
        supplier_id: None,
        ..invoice
    }
}

#[inline]
fn insert_line(text: &str, line: &str) -> String {
    crate::set::insert(Vec::from_iter(text.lines()), line).join("\n") + "\n"
}

/// With blank lines before one of its lines, or after the last.
///
/// ```
/// # use metamorphic::extraction::*;
/// let relations = metamorphic::suite! {
///     for bill: Invoice {
///         add_blank_lines(bill.text()).len() > bill.text().len();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn add_blank_lines(text: &str) -> String {
    insert_line(text, &"\n".repeat(draw(0..3usize)))
}

/// With a line that holds no field.
///
/// ```
/// # use metamorphic::extraction::*;
/// let relations = metamorphic::suite! {
///     for bill: Invoice {
///         add_decoration(bill.text()).len() > bill.text().len();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn add_decoration(text: &str) -> String {
    insert_line(
        text,
        draw(one_of([
            "Thank you for your business!",
            "------------------------",
            "*** Printed on recycled paper ***",
            "Page 1 of 1",
        ])),
    )
}
