//! Intervals and tests. The unit is the case: repeats of one case are not independent.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

/// For each case, how many trials were right, and of how many.
pub(crate) type Tally<'a> = BTreeMap<&'a str, (usize, usize)>;

/// The normal quantile for 95%.
const Z: f64 = 1.959_963_984_540_054;

/// How many trials were right, and how sure that is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Rate {
    right: usize,
    total: usize,
    cases: usize,
    interval: Option<(f64, f64)>,
}

impl Rate {
    pub(crate) fn of(tally: &Tally<'_>) -> Self {
        let right = tally.values().map(|counts| counts.0).sum();
        let total = tally.values().map(|counts| counts.1).sum();
        let cases = tally.len();
        Self {
            right,
            total,
            cases,
            interval: (total > 0).then(|| wilson(right as f64 / total as f64, cases as f64)),
        }
    }

    /// The trials that were right.
    pub fn right(&self) -> usize {
        self.right
    }

    /// The trials that were scored.
    pub fn total(&self) -> usize {
        self.total
    }

    /// From 0 to 1. `None` if no trial was scored.
    pub fn share(&self) -> Option<f64> {
        (self.total > 0).then(|| self.right as f64 / self.total as f64)
    }

    /// Wilson's 95% interval for the share. Its sample is the cases, so repeats do not narrow it.
    pub fn interval(&self) -> Option<(f64, f64)> {
        self.interval
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Some(share), Some((low, high))) = (self.share(), self.interval) else {
            return f.write_str("not tested");
        };
        let [share, low, high] = [share, low, high].map(|part| (part * 100.0).round());
        write!(f, "{}/{} {share}% ({low}-{high})", self.right, self.total)
    }
}

fn wilson(share: f64, size: f64) -> (f64, f64) {
    let shrinkage = Z * Z / size;
    let centre = (share + shrinkage / 2.0) / (1.0 + shrinkage);
    let margin = Z * ((share * (1.0 - share) + shrinkage / 4.0) / size).sqrt() / (1.0 + shrinkage);
    ((centre - margin).max(0.0), (centre + margin).min(1.0))
}

/// A second run against a first, case by case.
#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Change {
    better: usize,
    worse: usize,
    /// The exact two-sided sign test.
    p: f64,
}

impl Change {
    /// `None` if no case was scored in both.
    pub(crate) fn between(first: &Tally<'_>, second: &Tally<'_>) -> Option<Self> {
        let signs: Vec<_> = (first.iter())
            .filter_map(|(case, was)| {
                let is = second.get(case)?;
                Some((is.0 * was.1).cmp(&(was.0 * is.1)))
            })
            .collect();
        let better = signs.iter().filter(|sign| sign.is_gt()).count();
        let worse = signs.iter().filter(|sign| sign.is_lt()).count();
        let p = sign_test(better, worse);
        (!signs.is_empty()).then_some(Self { better, worse, p })
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} better, {} worse, ", self.better, self.worse)?;
        match self.p {
            ..0.001 => f.write_str("p<0.001"),
            p => write!(f, "p={p:.3}"),
        }
    }
}

fn sign_test(better: usize, worse: usize) -> f64 {
    let size = (better + worse) as f64;
    // In logarithms, as 2^-size is zero past a thousand cases.
    let mut term = -size * std::f64::consts::LN_2;
    let mut tail = 0.0;
    for k in 0..=better.min(worse) {
        tail += term.exp();
        term += ((size - k as f64) / (k as f64 + 1.0)).ln();
    }
    (2.0 * tail).min(1.0)
}

#[test]
fn intervals_and_tests_give_the_known_values() {
    let near = |a: f64, b: f64| assert!((a - b).abs() < 1e-4, "{a} is not {b}");
    for (share, size, low, high) in [
        (0.5, 10.0, 0.2366, 0.7634),
        (0.0, 20.0, 0.0, 0.1611),
        (1.0, 8.0, 0.6756, 1.0),
    ] {
        near(wilson(share, size).0, low);
        near(wilson(share, size).1, high);
    }
    near(sign_test(0, 0), 1.0);
    near(sign_test(6, 0), 2.0 / 64.0);
    near(sign_test(2, 8), 2.0 * 56.0 / 1024.0);
    near(sign_test(2000, 2000), 1.0);
}
