//! The derives compile in a crate that has no `std`.

#![no_std]

#[derive(Clone, Debug, metamorphic::Approx, metamorphic::Generate)]
enum Reading {
    Missing,
    Value { sensor: u8, level: f32 },
}

#[test]
fn approx_compares_variants() {
    let value = |level| Reading::Value { sensor: 1, level };
    assert!(metamorphic::close(value(1.0), value(1.25), 0.5).holds());
    assert!(!metamorphic::close(value(1.0), Reading::Missing, 0.5).holds());
}
