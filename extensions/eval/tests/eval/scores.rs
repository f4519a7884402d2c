use std::num::NonZeroU32;
use std::sync::atomic::AtomicUsize;

use serde_json::json;
use tool_eval::Score::{Arguments, Recovery, Stopping, Tool};
use tool_eval::ToolSet;
use tool_replay::{Reply, Server};

use crate::harness::{OSLO, WEATHER, calls, cases, declared, eval, play, registry, reply, says};

/// The four scores as `+`, `-` or `.`, then the failure.
fn scored(body: &str, replies: impl IntoIterator<Item = Reply>) -> String {
    let (registry, context) = (registry(), AtomicUsize::new(0));
    let (run, _) = play(&ToolSet::new("set", &registry, &context), &[body], replies);
    let trial = &run.trials()[0];
    let marks = [Tool, Arguments, Recovery, Stopping].map(|score| {
        trial
            .score(score)
            .map_or('.', |right| if right { '+' } else { '-' })
    });
    format!(
        "{} {}",
        String::from_iter(marks),
        trial.failure().unwrap_or("passed")
    )
}

fn weather(arguments: &str) -> Reply {
    calls("weather_get", arguments)
}

#[test]
fn the_tool_and_its_arguments_are_scored_apart() {
    assert_eq!(scored(WEATHER, [weather(OSLO)]), "++.. passed");
    assert_eq!(
        scored(WEATHER, [calls("sound_alarm", "{}")]),
        "-... called sound_alarm"
    );
    assert_eq!(
        scored(WEATHER, [calls("invented", "{}")]),
        "-... called invented"
    );
    assert_eq!(
        scored(WEATHER, [says("Rain.")]),
        "-... spoke, and called no tool"
    );
    let rome = weather(r#"{"city": "Rome"}"#);
    assert_eq!(
        scored(WEATHER, [rome]),
        r#"+-.. city is "Rome", not "Oslo""#
    );
}

#[test]
fn arguments_are_compared_as_they_would_run() {
    let case = "tool = 'weather.get'\narguments = { days = 1.0 }\ncontains = { city = 'OSL' }";
    assert_eq!(scored(case, [weather(OSLO)]), "++.. passed");
    assert_eq!(
        scored(case, [weather(r#"{"city": "Oslo", "days": "1"}"#)]),
        "++.. passed"
    );
}

#[test]
fn only_speech_is_a_stop() {
    let stop = |reply| scored("no_tool = true", [reply]);
    assert_eq!(stop(says("Hello!")), "+..+ passed");
    assert_eq!(stop(says(" \n")), "-..- gave an empty reply");
    assert_eq!(stop(weather(OSLO)), "-..- called weather.get");
    assert_eq!(
        stop(says(r#"{"name": "hi", "arguments": {}}"#)),
        "-..- wrote a call as text"
    );
    let cut = reply(json!({"content": ""}), "length");
    assert_eq!(stop(cut), "-..- was cut off; allow more tokens");
}

#[test]
fn a_model_must_stop_once_it_has_its_result() {
    let after = |reply| {
        scored(
            &format!("{WEATHER}\nthen_stops = true"),
            [weather(OSLO), reply],
        )
    };
    assert_eq!(after(says("Rain.")), "++.+ passed");
    assert_eq!(
        after(weather(OSLO)),
        "++.- after the result, called weather.get"
    );
    assert_eq!(
        after(says("")),
        "++.- after the result, gave an empty reply"
    );
}

#[test]
fn a_bad_call_gets_one_more_try() {
    let broken = || weather("{\"city\"");
    assert!(scored(WEATHER, [broken(), weather(OSLO)]).starts_with("+-+. sent invalid"));
    assert!(scored(WEATHER, [broken(), broken()]).starts_with("+--. sent invalid"));
    let seeded = format!("{WEATHER}\nbad_arguments = {{ town = 'Oslo' }}");
    assert_eq!(scored(&seeded, [weather(OSLO)]), "..+. passed");
    assert_eq!(
        scored(&seeded, [says("Sorry.")]),
        "..-. after the error, spoke, and called no tool"
    );
}

#[test]
fn a_seeded_call_is_answered_in_the_chosen_words() {
    let seeded = format!("{WEATHER}\nbad_arguments = {{ town = 'Oslo' }}");
    let told = |tools| {
        let (_, requests) = play(&tools, &[&seeded], [weather(OSLO)]);
        let messages = &requests[0]["messages"];
        assert_eq!(
            messages[2]["tool_calls"][0]["function"]["name"],
            "weather_get"
        );
        messages[3]["content"].as_str().unwrap().to_owned()
    };
    assert!(told(declared("ours")).starts_with("INVALID_ARGUMENTS: weather_get was not run."));
    let bare =
        declared("bare").reword_errors(|tool, arguments| Some(format!("{tool} {arguments}")));
    assert_eq!(told(bare), r#"weather.get {"town":"Oslo"}"#);
}

#[test]
fn repeats_add_trials_but_do_not_narrow_the_interval() {
    let passed = |repeats: u32| {
        let server = Server::script((0..repeats).flat_map(|_| [says("Hi."), says("")])).unwrap();
        let eval = eval(&server).repeats(NonZeroU32::new(repeats).unwrap());
        let run = eval.run(&declared("set"), &cases(&["no_tool = true"; 2]));
        run.unwrap().passed()
    };
    assert_eq!((passed(3).right(), passed(3).total()), (3, 6));
    assert_eq!(passed(3).interval(), passed(1).interval());
}
