use std::fs;
use std::path::Path;

use serde_json::json;
use tool_eval::{Error, Run, ToolSet, Trial};
use tool_replay::Server;

use crate::harness::{cases, declared, eval, play, registry, says};

/// Three cases, with an endpoint that has this many replies. All must be used.
fn run(file: &Path, tools: &ToolSet<'_>, replies: usize) -> Result<Run, Error> {
    let server = Server::script(vec![says("Hi."); replies]).unwrap();
    let run = (eval(&server).traces(file)).run(tools, &cases(&["no_tool = true"; 3]))?;
    server.finish().unwrap();
    Ok(run)
}

#[test]
fn a_run_resumes_where_it_broke_off() {
    let folder = tempfile::tempdir().unwrap();
    let (file, tools) = (folder.path().join("new/traces.jsonl"), declared("set"));
    assert!(matches!(run(&file, &tools, 2), Err(Error::Endpoint { .. })));
    let first = run(&file, &tools, 1).unwrap();
    let whole = fs::read(&file).unwrap();
    for (cut, replies) in [(0, 0), (1, 0), (40, 1), (whole.len() - 3, 3)] {
        fs::write(&file, &whole[..whole.len() - cut]).unwrap();
        assert_eq!(
            run(&file, &tools, replies).unwrap().trials(),
            first.trials()
        );
        assert_eq!(fs::read(&file).unwrap(), whole);
    }
}

#[test]
fn a_changed_description_is_measured_afresh_and_old_traces_stay() {
    let file = tempfile::NamedTempFile::new().unwrap();
    run(file.path(), &declared("set"), 3).unwrap();
    let mut changed = registry().declarations().to_vec();
    changed[0].set_description("Tell if it rains.");
    run(file.path(), &ToolSet::declared("set", &changed), 3).unwrap();
    assert_eq!(fs::read_to_string(file).unwrap().lines().count(), 6);
}

#[test]
fn another_file_is_refused_and_left_alone() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (text, cause) in [
        ("my notes", "not a trace"),
        ("{\"version\":2}\n", "version 2"),
    ] {
        fs::write(&file, text).unwrap();
        let error = run(file.path(), &declared("set"), 0).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}

#[test]
fn a_trial_is_read_back_only_in_its_own_version() {
    let (run, _) = play(&declared("set"), &["no_tool = true"], [says("Hi.")]);
    let mut trace = json!(run.trials()[0]);
    assert_eq!(
        serde_json::from_value::<Trial>(trace.clone()).unwrap(),
        run.trials()[0]
    );
    trace["version"] = 2.into();
    let error = serde_json::from_value::<Trial>(trace).unwrap_err();
    assert_eq!(error.to_string(), "the trace has version 2, not 1");
}

#[test]
fn traces_of_the_first_release_open_whole() {
    let stored = include_str!("traces-de9e8b6.jsonl");
    for line in stored.lines() {
        let trial: Trial = serde_json::from_str(line).unwrap();
        assert_eq!(json!(trial), line.parse::<serde_json::Value>().unwrap());
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("traces.jsonl");
    fs::write(&file, stored).unwrap();
    run(&file, &declared("set"), 3).unwrap();
    assert!(fs::read_to_string(&file).unwrap().starts_with(stored));
}

#[test]
fn a_run_can_be_made_on_another_thread() {
    let server = Server::script([says("Hi.")]).unwrap();
    let (eval, tools, cases) = (eval(&server), declared("set"), cases(&["no_tool = true"]));
    let run = std::thread::scope(|scope| scope.spawn(|| eval.run(&tools, &cases)).join());
    assert_eq!(run.unwrap().unwrap().passed().right(), 1);
}
