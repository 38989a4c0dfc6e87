//! Types that have only `Deserialize`: every part is generated, or named.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use metamorphic::prelude::*;
use metamorphic::suite;
use serde::Deserialize;

use crate::subjects::{all_hold, all_violated, assert_says, run};

#[derive(Clone, Debug, Deserialize)]
enum Mode {
    Off,
    Retry(u8),
    Span(u8, char),
    Wait { seconds: f32 },
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Point {
    x: i8,
    #[serde(rename = "why")]
    y: Option<i8>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event {
    Both {
        left: Box<Event>,
        right: Box<Event>,
        at: (u8, bool),
    },
    Click(Point),
    Key {
        code: u32,
        #[serde(default)]
        mode: Vec<Mode>,
        note: Option<String>,
    },
    Host {
        address: Ipv4Addr,
        ports: BTreeMap<String, u16>,
        body: serde_json::Value,
    },
    Quit,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "t", content = "c")]
enum Adjacent {
    Pair(Box<Adjacent>, u8),
    Maybe(Option<u8>),
    Named { event: Event },
    Nothing,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Number(u64),
    Text(String),
    Point {
        id: u8,
        x: u8,
        y: u8,
    },
    Named {
        id: String,
        name: String,
        next: Option<Box<Untagged>>,
    },
    Pair(bool, i8),
    Many(Vec<Untagged>),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind")]
enum Open {
    Known {
        n: u8,
    },
    #[serde(other)]
    Other,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Inner {
    a: u8,
    max_size: Option<u16>,
}

#[derive(Clone, Debug, Deserialize)]
struct Flat {
    id: u8,
    label: Option<String>,
    #[serde(flatten)]
    inner: Inner,
    #[serde(flatten)]
    event: Event,
}

#[derive(Clone, Debug, Deserialize)]
struct Extensible {
    id: u8,
    label: Option<bool>,
    #[serde(flatten)]
    rest: BTreeMap<String, i16>,
}

#[derive(Clone, Debug, Deserialize)]
enum Holder {
    List(Vec<Event>),
    Optional { adjacent: Option<Adjacent> },
    Table(BTreeMap<u8, Untagged>),
    Flat(Flat),
}

#[test]
fn every_part_of_a_tagged_enum_comes_up() {
    all_violated(suite! {
        #[mt(cases = 2_000)]
        for e: Event {
            nested: !matches!(&e, Event::Both { right, at: (_, true), .. } if matches!(**right, Event::Both { .. }));
            renamed: !matches!(e, Event::Click(Point { x: -1, y: Some(_) }));
            edge: !matches!(e, Event::Key { code: u32::MAX, note: Some(_), .. });
            span: !matches!(&e, Event::Key { mode, .. } if matches!(mode[..], [Mode::Span(..), Mode::Wait { .. }, ..]));
            host: !matches!(&e, Event::Host { ports, body, .. } if !ports.is_empty() && body.is_array());
            quit: !matches!(e, Event::Quit);
        }
        for a: Adjacent {
            pair: !matches!(&a, Adjacent::Pair(inner, 1..) if matches!(**inner, Adjacent::Nothing));
            maybe: !matches!(a, Adjacent::Maybe(Some(_)));
            named: !matches!(a, Adjacent::Named { event: Event::Click(_) });
        }
        for o: Open { known: !matches!(o, Open::Known { n: 1.. }); other: !matches!(o, Open::Other); }
    });
}

#[test]
fn every_part_of_an_untagged_or_flattened_type_comes_up() {
    all_violated(suite! {
        #[mt(cases = 2_000)]
        for u: Untagged {
            point: !matches!(u, Untagged::Point { y: 1.., .. });
            named: !matches!(u, Untagged::Named { next: Some(_), .. });
            pair: !matches!(u, Untagged::Pair(true, ..0));
            many: !matches!(&u, Untagged::Many(all) if matches!(all[..], [Untagged::Text(_), ..]));
        }
        #[mt(cases = 2_000)]
        for f: Flat { all: !(f.label.is_some() && f.inner.max_size.is_some() && matches!(f.event, Event::Key { .. })); }
        for e: Extensible { rest: e.rest.len() < 2 || e.label.is_none(); }
        for h: Holder {
            in_a_list: !matches!(&h, Holder::List(events) if events.len() > 1);
            in_an_option: !matches!(h, Holder::Optional { adjacent: Some(Adjacent::Pair(..)) });
            in_a_map: !matches!(&h, Holder::Table(all) if all.values().any(|u| matches!(u, Untagged::Point { .. })));
            in_a_variant: !matches!(h, Holder::Flat(_));
        }
    });
}

#[test]
fn such_types_raise_no_alarm_and_shrink() {
    all_hold(suite! {
        for h: Holder, o: Open, e: Extensible { quiet: { let text = format!("{h:?}{o:?}{e:?}"); assert!(!text.is_empty()); } }
    });
    let outcome = run(
        suite! { for all: Vec<Event> { !all.iter().any(|e| matches!(e, Event::Key { code: 5.., .. })) } },
    );
    assert_eq!(
        outcome.value("all"),
        Some("[Key { code: 5, mode: [], note: None }]")
    );
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Date(String);

impl TryFrom<String> for Date {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let shape = text.replace(|c: char| c.is_ascii_digit(), "0");
        (shape == "0000-00-00")
            .then_some(Self(text))
            .ok_or("no date")
    }
}

#[derive(Clone, Debug, Deserialize)]
struct Birthday(Date);

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "type")]
enum Entry {
    Dated { on: Date, count: u8 },
    Placed { at: Point },
}

#[derive(Clone, Debug, Deserialize)]
struct User {
    born: Option<Date>,
    parties: Vec<Birthday>,
    entry: Entry,
    mode: Mode,
}

#[test]
fn a_part_that_is_always_refused_is_named() {
    #[derive(Clone, Debug, metamorphic::Generate)]
    enum Filtered {
        Rare {
            #[mt(filter = |n| *n == 918_273_645)]
            n: u64,
        },
        Plain(u8),
    }
    let outcome = run(suite! { for u: User { u.born.is_none() } });
    assert_eq!(outcome.warnings(), ["refused_part"; 3], "{outcome}");
    assert_says(
        outcome,
        &[
            "`User.born`, of the type `Option<Date>`,",
            "`Birthday.0`",
            "`Entry::Dated`",
        ],
    );
    all_hold(suite! { #[mt(allow(refused_part))] for u: User { u.born.is_none() } });
    let outcome = run(suite! { for f: Filtered { matches!(f, Filtered::Plain(_)) } });
    assert_says(outcome, &["`Filtered::Rare.n` was refused"]);
}

#[test]
fn an_option_reaches_inside() {
    fn dates() -> impl Strategy<Value = Date> {
        (1..9u8).prop_map(|day| Date(format!("2020-01-0{day}")))
    }
    all_violated(suite! {
        #[mt(generate(Date = dates()))]
        for u: User {
            in_an_option: u.born.is_none();
            in_a_newtype: u.parties.is_empty();
            in_a_tagged_variant: !matches!(u.entry, Entry::Dated { count: 1.., .. });
        }
    });
    all_hold(suite! {
        #[mt(generate(Date = dates(), Point = Just(Point { x: 7, y: None }), Mode = Just(Mode::Span(1, '\n'))))]
        for u: User {
            matches!(u.mode, Mode::Span(1, '\n')) && !matches!(u.entry, Entry::Placed { at: Point { x: ..7, .. } })
        }
    });
}

#[test]
fn an_option_reaches_a_plain_enum_inside_a_tagged_one() {
    #[derive(Clone, Debug, PartialEq, Deserialize)]
    enum Level {
        Low,
        High(u8),
    }
    #[derive(Clone, Debug, Deserialize)]
    #[serde(tag = "kind")]
    enum Alarm {
        Set { level: Level, mode: Mode },
    }
    all_hold(suite! {
        #[mt(generate(Level = (0..3u8).prop_map(Level::High)))]
        for alarm: Alarm { matches!(alarm, Alarm::Set { level: Level::High(0..3), .. }); }
    });
}

#[test]
fn what_serde_hides_for_good_is_named() {
    #[derive(Clone, Debug, Deserialize)]
    struct Renamed {
        #[serde(rename = "ttl")]
        lifetime: Option<u8>,
        #[serde(rename = "n", alias = "count")]
        count: Option<u8>,
        #[serde(flatten)]
        point: Point,
    }
    let outcome = run(suite! { #[mt(strict)] for r: Renamed { r.lifetime.is_none(); } });
    assert!(
        !outcome.passed() && !outcome.to_string().contains("`count`"),
        "{outcome}"
    );
    assert_says(outcome, &["a `Some` in the field `lifetime`"]);

    #[derive(Clone, Debug, Deserialize)]
    struct Share(u8);
    #[derive(Clone, Debug, Deserialize)]
    #[serde(tag = "kind")]
    enum Order {
        Part { share: Share },
    }
    let outcome = run(suite! {
        #[mt(strict, generate(Share = (0..=100u8).prop_map(Share)))]
        for order: Order { !format!("{order:?}").is_empty(); }
    });
    assert_says(outcome, &["the `generate` option of `Share`"]);
}
