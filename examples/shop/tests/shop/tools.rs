use pollster::block_on;
use serde_json::{Value, json};
use shop::{Db, Session};
use tool_runtime::{Decision, Outcome, Registry};

struct Desk(Registry<Session>, Session);

impl Desk {
    fn on(file: Option<&std::path::Path>) -> Self {
        Self(
            block_on(shop::registry(file)).unwrap(),
            Session::new(Db::open(file).unwrap(), "desk"),
        )
    }

    fn call(&self, tool: &str, arguments: Value) -> Outcome {
        block_on(self.0.call(&self.1, tool, arguments))
    }

    fn column(&self, tool: &str, arguments: Value, name: &str) -> Value {
        self.call(tool, arguments)
            .json()
            .unwrap()
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row[name].clone())
            .collect()
    }

    fn refund(&self, order_id: &str, reason: &str) -> Outcome {
        let outcome = self.call(
            "refund_order",
            json!({"order_id": order_id, "reason": reason}),
        );
        match outcome.pending() {
            Some(pending) => block_on(self.0.resume(&self.1, pending.token(), Decision::Approve)),
            None => outcome,
        }
    }
}

#[test]
fn declarations() {
    tool_tests::reviewed("shop", shop::all_tools());
}

#[test]
fn recent_orders_are_searched_and_old_ones_are_in_the_archive() {
    let desk = Desk::on(None);
    let ids = |tool, arguments| desk.column(tool, arguments, "order_id");
    assert_eq!(
        ids("search_orders", json!({"email": "ADA@example.com"})),
        json!(["ORD-1003", "ORD-1002", "ORD-1001"])
    );
    assert_eq!(
        ids(
            "search_orders",
            json!({"email": "ada@example.com", "status": "shipped", "limit": 1})
        ),
        json!(["ORD-1002"])
    );
    assert_eq!(
        ids(
            "fetch_order_archive",
            json!({"email": "ada@example.com", "year": 2019})
        ),
        json!(["ORD-17"])
    );
    assert_eq!(
        desk.call("search_orders", json!({"email": "linus@example.org"}))
            .text(),
        "[]\nNo such orders in the last 24 months."
    );
}

#[test]
fn a_customer_is_found_by_id_by_email_or_by_a_part() {
    let desk = Desk::on(None);
    for arguments in [json!({"id": 2}), json!({"email": "grace@example.com"})] {
        assert_eq!(
            desk.call("get_customer", arguments).json().unwrap()["name"],
            "Grace"
        );
    }
    assert!(
        desk.call("get_customer", json!({}))
            .text()
            .contains("exactly one")
    );
    assert_eq!(
        desk.column("search_customers", json!({"query": ".COM"}), "name"),
        json!(["Ada", "Grace"])
    );
    assert_eq!(
        desk.column("search_customers", json!({"query": "%%"}), "name"),
        json!([])
    );
    assert_eq!(
        desk.call("get_customer", json!({"email": "ada@example.org"}))
            .error()
            .unwrap()
            .did_you_mean(),
        ["ada@example.com"]
    );
}

#[test]
fn a_second_cancel_says_that_it_is_already_cancelled() {
    let desk = Desk::on(None);
    let cancel = |id| desk.call("cancel_order", json!({"order_id": id}));
    assert_eq!(cancel("ORD-1003").text(), "ORD-1003 is now cancelled.");
    assert_eq!(cancel("ORD-1003").text(), "ORD-1003 is already cancelled.");
    assert_eq!(
        cancel("ORD-1001").error().unwrap().use_instead(),
        Some("refund_order")
    );
    assert_eq!(cancel("ORD-9").error().unwrap().code(), "not_found");
}

#[test]
fn a_refund_is_paid_once_whatever_the_reason() {
    let desk = Desk::on(None);
    assert_eq!(
        desk.refund("ORD-1002", "Torn.").text(),
        "8.50 EUR was paid back for ORD-1002."
    );
    assert!(desk.refund("ORD-1002", "Torn.").is_replay());
    assert_eq!(
        desk.refund("ORD-1002", "Wet.").error().unwrap().code(),
        "already_paid_back"
    );
    assert_eq!(
        desk.refund("ORD-1003", "Late.").error().unwrap().code(),
        "not_shipped"
    );
}

#[test]
fn the_person_is_told_who_gets_how_much_and_is_not_asked_in_vain() {
    let desk = Desk::on(None);
    let ask = |id| desk.call("refund_order", json!({"order_id": id, "reason": "Torn."}));
    assert_eq!(
        ask("ORD-1002").pending().unwrap().reason(),
        "Refund 8.50 EUR to Ada (ada@example.com) for ORD-1002?"
    );
    for (id, code) in [("ORD-1003", "not_shipped"), ("ORD-9", "not_found")] {
        let refused = ask(id);
        assert!(refused.pending().is_none());
        assert_eq!(refused.error().unwrap().code(), code);
    }
}

#[test]
fn an_order_that_was_refunded_while_the_person_decided_is_not_paid_again() {
    let desk = Desk::on(None);
    let held = desk.call(
        "refund_order",
        json!({"order_id": "ORD-1002", "reason": "Wet."}),
    );
    assert!(!desk.refund("ORD-1002", "Torn.").is_error());
    let token = held.pending().unwrap().token();
    let late = block_on(desk.0.resume(&desk.1, token, Decision::Approve));
    assert_eq!(late.error().unwrap().code(), "already_paid_back");
}

#[test]
fn a_failing_database_shows_no_sql_and_changes_nothing() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let desk = Desk::on(Some(file.path()));
    rusqlite::Connection::open(file.path())
        .unwrap()
        .execute_batch("DROP TABLE refunds")
        .unwrap();
    assert!(
        desk.refund("ORD-1002", "Torn.")
            .text()
            .starts_with("DATABASE_ERROR: The tool's database failed.\n")
    );
    assert_eq!(
        desk.column(
            "search_orders",
            json!({"email": "ada@example.com", "status": "refunded"}),
            "item"
        ),
        json!([])
    );
}

#[test]
fn the_story_plays() {
    let pieces = [
        "Did you mean \"ada@example.com\"?",
        "limit: 500 is above",
        "Fountain pen",
        "already cancelled",
        "CONFIRMATION_REQUIRED",
        "Refund 45.00 EUR to Ada",
        "45.00 EUR was paid back",
        "Already done",
    ];
    tool_tests::assert_prints(env!("CARGO_BIN_EXE_shop"), &pieces);
}
