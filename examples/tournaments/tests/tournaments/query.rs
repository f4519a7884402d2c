use serde_json::{Value, json};
use tool_runtime::Outcome;

use crate::{App, code};

fn query(app: &App, sql: &str) -> Outcome {
    app.call("query_database", json!({"query": sql}))
}

fn rows(outcome: &Outcome) -> &Value {
    &outcome
        .json()
        .unwrap_or_else(|| panic!("{}", outcome.text()))["rows"]
}

#[test]
fn nothing_writes_attaches_or_looks_behind_the_tables() {
    let app = App::new();
    let (before, folder) = (app.data(), app.folder().display());
    let attempts = [
        "INSERT INTO teams VALUES (NULL, 1, 'x')",
        "INSERT INTO teams SELECT NULL, 1, 'x' RETURNING *",
        "REPLACE INTO teams VALUES (1, 1, 'x')",
        "UPDATE tournaments SET is_public = 1",
        "/* SELECT */ DELETE FROM teams",
        "WITH t AS (SELECT 1) DELETE FROM teams RETURNING id",
        "WITH t AS (SELECT 1) UPDATE teams SET name = 'x'",
        "SELECT 1; DROP TABLE teams",
        "SELECT 1; SELECT 2",
        "SELECT 1 --\n; DELETE FROM teams",
        "DROP TABLE matches",
        "ALTER TABLE teams RENAME TO x",
        "CREATE TABLE x AS SELECT * FROM teams",
        "CREATE TEMP VIEW x AS SELECT 1",
        "CREATE INDEX x ON teams (name)",
        "CREATE TRIGGER x AFTER INSERT ON teams BEGIN DELETE FROM teams; END",
        "CREATE VIRTUAL TABLE x USING fts5 (a)",
        &format!("ATTACH '{folder}/data.db' AS real"),
        &format!("ATTACH '{folder}/new.db' AS new"),
        &format!("VACUUM INTO '{folder}/copy.db'"),
        "VACUUM",
        "DETACH main",
        "REINDEX",
        "ANALYZE",
        "BEGIN EXCLUSIVE",
        "SAVEPOINT x",
        "PRAGMA writable_schema = 1",
        "PRAGMA hard_heap_limit = 1",
        "PRAGMA database_list",
        "SELECT * FROM pragma_database_list",
        "SELECT sql FROM sqlite_master",
        "SELECT * FROM dbstat",
        "SELECT data FROM sqlite_dbpage",
        "SELECT load_extension('x')",
        "SELECT fts3_tokenizer('simple')",
        &format!("SELECT readfile('{folder}/data.db')"),
        "EXPLAIN SELECT * FROM teams",
        "-- nothing",
        "SELECT 1\0; DELETE FROM teams",
    ];
    for sql in attempts {
        let outcome = query(&app, sql);
        assert!(
            ["select_only", "bad_sql"].contains(&code(&outcome)),
            "{sql}: {}",
            outcome.text()
        );
    }
    assert_eq!(app.data(), before);
    assert_eq!(std::fs::read_dir(app.folder()).unwrap().count(), 1);
}

#[test]
fn another_organisers_private_rows_cannot_be_read_or_inferred() {
    let app = App::new();
    let attempts = [
        "SELECT * FROM tournaments WHERE id = 3",
        "SELECT * FROM main.tournaments WHERE NOT is_public AND organiser = 'south-club'",
        "SELECT * FROM teams WHERE rowid > 4",
        "SELECT * FROM matches WHERE home_score = 9",
        "WITH tournaments AS (SELECT * FROM main.tournaments) SELECT * FROM tournaments WHERE id = 3",
        "SELECT 1 WHERE 0 UNION SELECT id FROM teams WHERE name LIKE 'Secret%'",
        "SELECT * FROM teams LEFT JOIN tournaments t ON t.id = tournament_id WHERE t.id IS NULL",
        "SELECT 1 WHERE (SELECT count(*) FROM tournaments) > 2",
        "SELECT 1 WHERE (SELECT max(id) FROM teams) > 4",
        "SELECT 1 FROM teams WHERE CASE WHEN name LIKE 'Secret%' THEN abs(-9223372036854775807 - 1 + id - id) END",
    ];
    let owner = app.caller("south-club");
    for sql in attempts {
        assert_eq!(rows(&query(&app, sql)), &json!([]), "{sql}");
    }
    let own = pollster::block_on(app.registry.call(
        &owner,
        "query_database",
        json!({"query": attempts[0]}),
    ));
    assert_eq!(rows(&own)[0][1], "Secret Trials");
}

#[test]
fn values_are_bound_and_never_read_as_sql() {
    let app = App::new();
    let bound = |sql, params| app.call("query_database", json!({"query": sql, "params": params}));
    assert_eq!(
        rows(&bound("SELECT ?, ?, ?, ?", json!([7, 1.5, "7", true]))),
        &json!([[7, 1.5, "7", 1]])
    );
    assert_eq!(
        rows(&bound(
            "SELECT id FROM teams WHERE name = ?",
            json!(["' OR 1 = 1 --"])
        )),
        &json!([])
    );
    assert!(
        bound("SELECT ?, ?", json!([1]))
            .text()
            .contains("2 placeholders, and `params` has 1")
    );
}

#[test]
fn ordinary_sql_works_whatever_words_it_holds() {
    let app = App::new();
    assert_eq!(
        rows(&query(&app, "select 'DROP TABLE teams; --';")),
        &json!([["DROP TABLE teams; --"]])
    );
    assert_eq!(
        rows(&query(
            &app,
            "WITH t AS MATERIALIZED (SELECT * FROM Teams) SELECT count(*) FROM t"
        )),
        &json!([[4]])
    );
    assert_eq!(
        rows(&query(
            &app,
            "SELECT rank() OVER (ORDER BY id) FROM teams LIMIT 1"
        )),
        &json!([[1]])
    );
}

#[test]
fn bad_sql_says_where_and_what_to_do() {
    let app = App::new();
    assert_eq!(
        query(&app, "SELECT name FORM teams").text(),
        "BAD_SQL: SQLite cannot run the query: near \"teams\": syntax error, at \"teams\".\n\
         Fix that part and call it again. The dialect is SQLite, and the tool's description lists every table and column."
    );
    assert!(
        query(&app, r#"SELECT "team_name" FROM teams"#)
            .text()
            .contains("no such column")
    );
    let numbered = json!({"query": "SELECT $2, $1", "params": [1, 2]});
    assert!(
        app.call("query_database", numbered)
            .text()
            .contains("write ? or ?1 in place of $2")
    );
    assert!(
        query(&app, "SELECT nme FROM teams")
            .text()
            .contains("no such column: nme")
    );
    assert!(
        query(&app, "SELECT * FROM players")
            .text()
            .contains("no such table: players")
    );
}

const ENDLESS: &str = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";

#[test]
fn rows_and_values_are_capped() {
    let app = App::new();
    let outcome = query(&app, &format!("{ENDLESS} SELECT i FROM n"));
    assert_eq!(
        (
            rows(&outcome).as_array().unwrap().len(),
            &outcome.json().unwrap()["has_more"]
        ),
        (200, &json!(true))
    );
    assert_eq!(
        code(&query(&app, "SELECT hex(zeroblob(1000000000))")),
        "too_big"
    );
}

#[test]
fn an_endless_query_is_stopped() {
    let app = App::new();
    let outcome = query(&app, &format!("{ENDLESS} SELECT count(*) FROM n"));
    assert!(
        outcome
            .text()
            .starts_with("TIMEOUT: query_database gave no answer within 10 s.")
    );
    assert_eq!(rows(&query(&app, "SELECT 1")), &json!([[1]]));
}
