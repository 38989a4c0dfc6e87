//! Inputs that show the fresh faults. They are not in `faults`, whose literals are used as values.

use faults::fresh::*;
use faults::rust_decimal::Decimal;

/// For each fault, whether it is absent on an input that is known to show it.
pub const WITNESSES: [fn() -> bool; 20] = {
    fn number(low: u32, scale: u8) -> Number {
        Number {
            low,
            middle: 0,
            high: 0,
            is_negative: false,
            scale,
        }
    }
    fn parts(text: &str) -> Number {
        let parts = text.parse::<Decimal>().unwrap().unpack();
        Number {
            low: parts.lo,
            middle: parts.mid,
            high: parts.hi,
            is_negative: parts.negative,
            scale: parts.scale as u8,
        }
    }
    fn repeated(text: &str) -> Repeated {
        Repeated {
            text: text.into(),
            times: 255,
        }
    }
    [
        || swap_remove(vec![ListStep::Push(1), ListStep::Take(0, 0)]),
        || {
            drain(vec![
                ListStep::Push(1),
                ListStep::Push(2),
                ListStep::Push(3),
                ListStep::Take(0, 2),
            ])
        },
        || self_loop(vec![PairStep::Add(0, 0)]),
        || {
            coalesced(vec![
                RangeStep::Insert(1, 3, false),
                RangeStep::Insert(3, 5, true),
                RangeStep::Insert(3, 5, false),
            ])
        },
        || {
            map_equality(
                vec![RangeStep::Insert(1, 3, false)],
                vec![RangeStep::Insert(1, 4, false)],
            )
        },
        || {
            advanced(vec![
                BitsStep::Insert(0, 9_000),
                BitsStep::AdvanceBackTo(200),
                BitsStep::AdvanceTo(500),
            ])
        },
        || {
            rope_equality(vec![
                TextStep::Insert(0, repeated("aé字a字")),
                TextStep::Insert(700, repeated("字b")),
            ])
        },
        || abs_sub(number(123, 0), number(122, 0)),
        || rounded_zero(number(0, 5), 15),
        || {
            quotient(
                parts("-79228157791897.854723898738431"),
                parts("184512476.73336922111"),
            )
        },
        || scientific_form(number(0, 0)),
        || {
            absolute_time(Span {
                seconds: i64::MIN,
                nanoseconds: 0,
            })
        },
        || {
            divided_time(
                Span {
                    seconds: 1,
                    nanoseconds: 2,
                },
                3,
            )
        },
        || sliced_lines(repeated("abcdef\r\n"), 2_039),
        || from_wide(i128::MIN),
        || from_scientific("-4294967295".into()),
        || rope_hash("abcdefgh".into(), 255),
        || split_count("a".into(), ":".into(), 2),
        || debug_text("\u{fffd}".into()),
        || cow_equality(vec![1], vec![2]),
    ]
};
