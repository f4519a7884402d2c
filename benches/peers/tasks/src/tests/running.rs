//! Stopping and going on, and the report.

use std::fs;

use super::script::{practice, say, scripted, solve};
use crate::report::{Report, mcnemar};
use crate::run::run;
use crate::tap::{Source, Tap};
use crate::trace::{self, Side};

/// An endpoint that answers this many requests, and fails the rest.
async fn endpoint(replies: usize) -> Tap {
    let turns = vec![say("I cannot do that."); replies];
    Tap::start(Source::Recorded(turns)).await.unwrap()
}

#[tokio::test]
async fn a_second_run_plays_only_what_the_first_did_not_score() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("traces.jsonl");
    let tasks = ["practice-lookup", "practice-impossible"].map(practice);

    let error = run(&tasks, endpoint(3).await.url(), "m", &file).await;
    assert!(error.unwrap_err().to_string().starts_with("1 not scored"));
    let first = fs::read_to_string(&file).unwrap();
    assert_eq!(first.lines().count(), 3);

    fs::write(&file, format!("{first}{{\"version\": 1, \"ta")).unwrap();
    run(&tasks, endpoint(1).await.url(), "m", &file)
        .await
        .unwrap();
    assert!(fs::read_to_string(&file).unwrap().starts_with(&first));
    let traces = trace::read(&file).unwrap().into_iter();
    let seen: Vec<_> = traces
        .map(|trace| {
            (
                trace.side,
                trace.verdict.passed(),
                trace.first_body.is_some(),
            )
        })
        .collect();
    let expected = Side::BOTH.map(|side| [(side, false, true), (side, true, false)]);
    assert_eq!(seen, expected.concat());

    let error = run(&tasks, endpoint(0).await.url(), "other", &file).await;
    assert!(error.unwrap_err().to_string().contains("another model"));
}

#[test]
fn a_trace_of_another_version_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "{\"version\": 2}\n").unwrap();
    let error = trace::read(file.path()).unwrap_err();
    assert!(format!("{error:#}").ends_with("its version is 2, not 1"));
}

#[test]
fn the_paired_test_is_the_two_sided_binomial() {
    for (one, other, p) in [
        (0, 0, 1.0),
        (4, 4, 1.0),
        (6, 0, 2.0 / 64.0),
        (2, 10, 158.0 / 4096.0),
    ] {
        assert!((mcnemar(one, other) - p).abs() < 1e-12, "{one}, {other}");
    }
}

#[tokio::test]
async fn the_report_counts_only_pairs_and_names_those_that_differ() {
    let [lookup, steps] = ["practice-lookup", "practice-steps"].map(practice);
    let traces = [
        scripted(&lookup, Side::Ours, vec![say("No idea.")]).await,
        scripted(&steps, Side::Ours, solve(&steps, &steps.right)).await,
        scripted(&lookup, Side::Rig, solve(&lookup, &lookup.right)).await,
    ];
    let report = Report::new(&traces).to_string();
    for line in [
        "only one side has played them: 1.",
        "| All | 1 | 0 / 1 | 0 / 0 | 1 / 2 | 100 / 200 | 10 / 20 |",
        "| Several steps | 0 |",
        "Both passed 0, only ours 0, only rig 1, and neither 0.",
        "- practice-lookup: the first reply's calls are different\n  - ours: failed; no tool was called",
    ] {
        assert!(report.contains(line), "{line}\n{report}");
    }
}
