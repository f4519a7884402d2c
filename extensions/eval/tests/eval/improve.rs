use tool_eval::{Error, Report};
use tool_replay::Server;

use crate::harness::{OSLO, WEATHER, calls, cases, declared, eval, play, says};

#[test]
fn proposals_are_measured_on_cases_that_the_model_never_saw() {
    let (tools, bodies) = (declared("set"), [WEATHER; 4]);
    let (run, _) = play(&tools, &bodies, vec![says("Rain."); 4]);
    let proposal =
        "Try {this}:\n```json\n{\"weather.get\": \"Use for forecasts.\", \"other\": \"x\"}\n```";
    let server = Server::script([says(proposal), calls("weather_get", OSLO), says("No.")]).unwrap();
    let better = eval(&server)
        .improve(&tools, &cases(&bodies), &run)
        .unwrap()
        .unwrap();

    let requests = server.finish().unwrap();
    let mentions = |n: usize| {
        [0, 1, 2, 3].map(|case| requests[n].to_string().contains(&format!("request {case}")))
    };
    assert_eq!(mentions(0), [true, false, true, false]);
    assert_eq!(mentions(1), [false, true, false, false]);
    assert_eq!(mentions(2), [false, false, false, true]);
    assert_eq!(
        requests[1]["tools"][0]["function"]["description"],
        "Use for forecasts."
    );
    assert_eq!(better.descriptions().len(), 1);
    assert_eq!(better.before().passed().to_string(), "0/2 0% (0-66)");
    assert_eq!(better.after().passed().to_string(), "1/2 50% (9-91)");

    let report = Report::new([&run]).improvement(&better);
    for shown in [report.to_string(), report.html(), report.json().to_string()] {
        assert!(shown.contains("Use for forecasts.") && shown.contains("set, reworded"));
    }
}

#[test]
fn the_model_is_asked_only_past_one_failure_in_ten() {
    let improve = |count: usize| {
        let (tools, bodies) = (declared("set"), vec!["no_tool = true"; count]);
        let replies = (0..count).map(|n| says(if n == 0 { "" } else { "Hi." }));
        let (run, _) = play(&tools, &bodies, replies);
        let server = Server::script([says("I cannot.")]).unwrap();
        eval(&server).improve(&tools, &cases(&bodies), &run)
    };
    assert!(matches!(improve(10), Ok(None)));
    assert!(
        matches!(improve(9), Err(Error::Improve { reason, .. }) if reason.contains("I cannot."))
    );
}
