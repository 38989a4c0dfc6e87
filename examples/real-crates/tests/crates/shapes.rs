//! Faults in the current releases of kurbo and evalexpr. Each test fails once its fault is mended.

use evalexpr::{DefaultNumericTypes, Value};
use kurbo::{ParamCurveArclen, Point, QuadBez, Triangle};
use metamorphic::prelude::*;

fn radius(a: Point, b: Point, c: Point) -> f64 {
    Triangle::new(a, b, c).circumscribed_circle().radius
}

fn length(curve: QuadBez) -> f64 {
    curve.arclen(1e-9)
}

fn raised_length(curve: QuadBez) -> f64 {
    curve.raise().arclen(1e-9)
}

fn substring(text: &str, start: u8) -> Option<Value<DefaultNumericTypes>> {
    evalexpr::eval(&format!("str::substring({text:?}, {start})")).ok()
}

metamorphic! {
    #[mt(generate(Point = (0..3u8, 0..3u8).prop_map(|(x, y)| Point::new(x.into(), y.into()))))]
    for a: Point, b: Point, c: Point {
        #[should_panic(expected = "relation violated")]
        radius_ignores_order: radius(a, b, c) ~= radius(b, a, c) where (b - a).cross(c - a) != 0.0;
        #[should_panic(expected = "NaN")]
        raising_keeps_length: length(QuadBez::new(a, a, a)) == raised_length(QuadBez::new(a, a, a)) within 1e-6;
    }

    #[should_panic(expected = "char boundary")]
    prefix_shifts_start: substring(&format!("a{text}"), start + 1) == substring(text, start);
}
