//! The pass that makes a float rounder and smaller.

use super::order::{compare, decimals};
use super::{Passes, Path};
use crate::choice::{Choice, Float};

impl Passes {
    fn float(&self, path: &Path) -> Option<Float> {
        match self.best().at(path) {
            Choice::Float(float) => Some(*float),
            _ => None,
        }
    }

    pub(super) async fn lower_float(&self, twins: &[Path]) {
        let Some(start) = self.float(&twins[0]) else {
            return;
        };
        let now = || self.float(&twins[0]).unwrap_or(start);
        let at = async |value: f64| {
            let value = if start.single {
                f64::from(value as f32)
            } else {
                value
            };
            let candidate = Choice::Float(Float {
                value: value.clamp(start.low, start.high),
                ..start
            });
            value.is_finite()
                && compare(&candidate, &Choice::Float(now())).is_lt()
                && self
                    .attempt(|record| {
                        twins
                            .iter()
                            .for_each(|path| record.edit(path, |old| *old = candidate.clone()))
                    })
                    .await
        };
        for value in [0.0, 1.0, -1.0, 2.0, 0.1, 0.5, start.value.abs()] {
            at(value).await;
        }
        let value = now().value;
        let _ = at(value.trunc()).await || at(value.trunc() + value.signum()).await;
        for digits in 0..17 {
            if at(format!("{value:.digits$e}").parse().unwrap_or(value)).await {
                break;
            }
        }
        let value = now().value.abs();
        let sign = now().value.signum();
        if value >= 1.0 {
            // Positive floats are ordered as their bits are, which halves exponents too.
            let mut passes = 0.5f64.to_bits();
            let mut fails = value.trunc().to_bits();
            while f64::from_bits(passes).trunc() + 1.0 < f64::from_bits(fails).trunc()
                && passes + 1 < fails
            {
                let middle = passes + (fails - passes) / 2;
                let lower = at(sign * (f64::from_bits(middle).trunc() + value.fract())).await;
                *(if lower { &mut fails } else { &mut passes }) = middle;
            }
        } else {
            let mut passes = 0;
            let mut fails = decimals(&now()) + 1;
            while passes + 1 < fails {
                let middle = (passes + fails) / 2;
                let rounder = at(sign * format!("1e-{middle}").parse().unwrap_or(value)).await;
                *(if rounder { &mut fails } else { &mut passes }) = middle;
            }
        }
    }
}
