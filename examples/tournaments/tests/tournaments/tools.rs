use serde_json::json;

use crate::{App, code};

const PROGRAM: &str = env!("CARGO_BIN_EXE_tournaments");

#[test]
fn declarations() {
    tool_tests::reviewed("tournaments", tournaments::all_tools());
}

#[test]
fn it_plays_its_story_and_serves_stdio() {
    tool_tests::assert_prints(
        PROGRAM,
        &[
            "Spring Cup",
            "Foxes",
            "TOURNAMENT_FULL",
            "match_id",
            "BAD_SQL",
            "Otters",
            "SELECT_ONLY",
        ],
    );
    let arguments = json!({"tournament_id": 2, "fields": ["game"]});
    assert_eq!(
        tool_tests::call_over_stdio(PROGRAM, "tournament.get", &arguments),
        r#"{"id":2,"game":"chess"}"#
    );
}

#[test]
fn a_list_is_compact_or_detailed_and_has_only_what_the_caller_may_see() {
    let app = App::new();
    assert_eq!(
        app.call("tournament.list", json!({})).text(),
        r#"[{"id":2,"name":"City Open"},{"id":1,"name":"Spring Cup"}]"#
    );
    let detailed = app.call(
        "tournament.list",
        json!({"name_contains": "CUP", "format": "detailed"}),
    );
    assert_eq!(detailed.json().unwrap()[0]["team_count"], 2);
    for tool in ["tournament.get", "team.list"] {
        let [hidden, absent] = [3, 99].map(|id| app.call(tool, json!({"tournament_id": id})));
        assert_eq!(
            (hidden.text(), hidden.error().unwrap().use_instead()),
            (absent.text(), Some("tournament.list"))
        );
    }
}

#[test]
fn a_write_that_fails_leaves_the_data_untouched() {
    let app = App::new();
    let team = |id: u32, name: &str| ("team.register", json!({"tournament_id": id, "name": name}));
    let result = |home: u32, away: u32| {
        (
            "match.record_result",
            json!({"tournament_id": 1, "home": {"team_id": home, "score": 1}, "away": {"team_id": away, "score": 0}}),
        )
    };
    for (tool, arguments) in [team(1, "Foxes"), result(1, 2)] {
        assert_eq!(code(&app.call(tool, arguments)), "ok");
    }
    let before = app.data();
    let failures = [
        (team(1, "Owls"), "tournament_full"),
        (team(1, "OTTERS"), "name_taken"),
        (team(2, "Pawns"), "forbidden"),
        (team(3, "Spies"), "not_found"),
        (result(2, 1), "already_played"),
        (result(1, 1), "invalid_arguments"),
        (result(1, 5), "invalid_arguments"),
    ];
    for ((tool, arguments), expected) in failures {
        assert_eq!(code(&app.call(tool, arguments)), expected);
        assert_eq!(app.data(), before);
    }
    assert_eq!(
        app.call("team.register", team(1, "Owls").1)
            .error()
            .unwrap()
            .kind()
            .as_str(),
        "conflict"
    );
}

#[test]
fn a_retry_does_not_create_a_second_tournament() {
    let app = App::new();
    for _ in 0..2 {
        let created = app.call(
            "tournament.create",
            json!({"name": "Autumn Cup", "game": "go"}),
        );
        assert_eq!(created.json(), Some(&json!({"tournament_id": 4})));
    }
    assert_eq!(
        app.call("team.list", json!({"tournament_id": 4})).text(),
        "[]\nNo team has joined yet."
    );
}
