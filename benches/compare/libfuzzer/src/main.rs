//! Fuzzes the fault that the variable `FAULT` names.

#![no_main]

use std::sync::LazyLock;

use faults::{fresh::*, known::*, planted::*};
use libfuzzer_sys::arbitrary::{Arbitrary, Unstructured};

type Target = fn(Unstructured<'_>);

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = std::env::var("FAULT").expect("FAULT names a fault");
    macro_rules! choose {
        ($($fault:ident($($input:ident: $type:ty),*);)*) => {$(
            if name == stringify!($fault) {
                return |bytes| {
                    if let Ok(($($input,)*)) = <($($type,)*)>::arbitrary_take_rest(bytes) {
                        assert!($fault($($input),*));
                    }
                };
            }
        )*};
    }
    faults::with_all_faults!(choose);
    panic!("there is no fault named {name}")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(Unstructured::new(bytes)));
