//! The time of one valid call, from its arguments as text to its result as text.

use std::hint::black_box;
use std::time::Instant;

use crate::error::Result;
use crate::libraries::{self, Library, TOOL};
use crate::table::{self, COLUMNS, Row};

const ARGUMENTS: &str =
    r#"{"customer_email":"ada@example.com","order_id":"ORD-1042","status":"shipped","limit":5}"#;
const RESULT: &str =
    r#"[{"email":"ada@example.com","id":"ORD-1042","limit":5,"status":"shipped"}]"#;

/// Rounds are short and interleaved, so that a slow spell of the machine hits every library alike.
const ROUNDS: usize = 1_200;
const CALLS: u32 = 500;

fn nanoseconds(library: &dyn Library) -> f64 {
    let start = Instant::now();
    for _ in 0..CALLS {
        library.call(black_box(TOOL), black_box(ARGUMENTS), &mut |reply| {
            assert_eq!(reply, Ok(RESULT));
        });
    }
    start.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS)
}

pub fn run() -> Result<Row> {
    let mut libraries = libraries::all()?;
    libraries.push(libraries::rmcp_with_text()?);

    let mut times = vec![Vec::new(); libraries.len()];
    for _ in 0..ROUNDS {
        for (library, times) in libraries.iter().zip(&mut times) {
            times.push(nanoseconds(library.as_ref()));
        }
    }
    for times in &mut times {
        times.sort_by(f64::total_cmp);
    }
    let ranked = |rank: usize| times.iter().map(|times| times[rank]).collect::<Vec<_>>();

    let median = ranked(ROUNDS / 2);
    table::print(
        "Dispatch, ns",
        &[&COLUMNS[..], &["rmcp, returning a `String`"]].concat(),
        &[
            Row::with_ratios("Median", &median, 0),
            Row::with_ratios("Least", &ranked(0), 0),
        ],
    );
    Ok(Row::with_ratios(
        "Dispatch, text to text, ns",
        &median[..COLUMNS.len()],
        0,
    ))
}
