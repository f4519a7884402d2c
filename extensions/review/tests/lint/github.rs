//! How many findings on GitHub's MCP tools are fair, by the labels in `github_labels.tsv`.

use tool_review::lint::{Finding, Lint};

const SEED: u64 = 2;
const SAMPLE: usize = 60;

fn key(finding: &Finding) -> String {
    format!("{}\t{}", finding.rule(), finding.tool().unwrap_or("-"))
}

/// A seeded shuffle by hash, so that a change to one rule leaves the rest of the sample in place.
fn rank(finding: &Finding) -> u64 {
    key(finding).bytes().fold(SEED, |hash, byte| {
        let hash = (hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        hash ^ (hash >> 32)
    })
}

#[test]
#[ignore = "needs the test data"]
fn with_data_nine_in_ten_sampled_findings_are_fair() {
    let path = tool_tests::data("github-tools/tools.json");
    let tools = tool_review::read_path(path).unwrap();
    assert_eq!(tools.len(), 117);
    let mut findings = Lint::new().check(&tools);
    findings.sort_by_key(rank);
    for finding in &findings {
        println!("{}\t{}", key(finding), finding.message());
    }

    let is_fair = |finding: &&Finding| {
        let start = format!("{}\t", key(finding));
        let mut labels = include_str!("github_labels.tsv").lines();
        let label = labels.find_map(|line| line.strip_prefix(&start));
        label
            .unwrap_or_else(|| panic!("label this finding: {finding}"))
            .starts_with("fair")
    };
    let fair = findings[..SAMPLE].iter().filter(is_fair).count();
    println!(
        "{} findings; of the first {SAMPLE}, {fair} are fair",
        findings.len()
    );
    assert!(fair * 10 >= SAMPLE * 9);
}
