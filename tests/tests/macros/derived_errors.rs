use std::error::Error;
use std::io;
use std::time::Duration;

use tool_runtime::{ErrorKind, ToolError, tool, tools};

use crate::support::{error, reviewed};

#[derive(Debug, thiserror::Error, ToolError)]
enum OrderError {
    #[error("No customer has the email {email}.")]
    #[tool_error(not_found, hint = "Check {email:?}.", use_instead = "list_customers")]
    NoCustomer {
        email: String,
        #[tool_error(did_you_mean)]
        near: Vec<String>,
    },
    #[error("secret row {0}")]
    #[tool_error(conflict, code = "shipped", message = "Order {0} left by {{{1}}}.")]
    Shipped(u32, &'static str),
    #[error("secret {0}")]
    #[tool_error(database_error)]
    Database(#[from] io::Error),
    #[error("secret")]
    #[tool_error(unknown, message = "The ledger is off.", retryable = true)]
    Ledger,
    #[error(transparent)]
    #[tool_error(transparent)]
    Busy(Busy),
    #[error(transparent)]
    #[tool_error(transparent)]
    Other(anyhow::Error),
}

#[derive(Debug, thiserror::Error, ToolError)]
#[error("Too many calls.")]
#[tool_error(rate_limited)]
struct Busy {
    #[tool_error(retry_after)]
    wait: Option<Duration>,
}

#[test]
fn a_tool_declares_and_uses_the_mapping() {
    /// Find a customer.
    #[tool(read_only)]
    fn find_customer() -> Result<(), OrderError> {
        Err(OrderError::NoCustomer {
            email: "ada@x".into(),
            near: vec!["ada@y".into()],
        })
    }

    /// List the customers.
    #[tool(read_only)]
    fn list_customers() {}

    let registry = reviewed("derived_errors", tools![find_customer, list_customers]);
    let error = error(&registry, "find_customer", "{}");
    assert_eq!(error.kind(), ErrorKind::NotFound);
    assert_eq!(error.message(), "No customer has the email ada@x.");
    assert!(error.hint().starts_with("Check \"ada@x\"."), "{error}");
    assert_eq!(error.did_you_mean(), ["ada@y"]);
    assert_eq!(error.use_instead(), Some("list_customers"));
}

#[test]
fn a_message_replaces_display() {
    let error = ToolError::from(OrderError::Shipped(7, "van"));
    assert_eq!(
        (error.code(), error.message()),
        ("shipped", "Order 7 left by {van}.")
    );
    let error = ToolError::from(OrderError::Ledger);
    assert_eq!(
        (error.message(), error.is_retryable()),
        ("The ledger is off.", true)
    );
}

#[test]
fn hidden_kinds_keep_display_for_the_host() {
    let error = ToolError::from(OrderError::from(io::Error::other("disk")));
    assert_eq!(error.kind(), ErrorKind::DatabaseError);
    assert!(!error.to_string().contains("secret"), "{error}");
    assert!(error.source().unwrap().is::<OrderError>());
}

#[test]
fn a_hidden_kind_gives_way_to_a_tool_error_in_its_chain() {
    let inner = io::Error::other(ToolError::forbidden("Not yours."));
    assert_eq!(
        ToolError::from(OrderError::from(inner)).kind(),
        ErrorKind::Forbidden
    );
}

#[test]
fn transparent_maps_the_field_as_if_it_were_returned() {
    let wait = Some(Duration::from_secs(3));
    let error = ToolError::from(OrderError::Busy(Busy { wait }));
    assert_eq!(
        (error.kind(), error.retry_after()),
        (ErrorKind::RateLimited, wait)
    );
    let error = ToolError::from(OrderError::Other(anyhow::anyhow!("secret")));
    assert!(!error.to_string().contains("secret"), "{error}");
    let error = ToolError::from(OrderError::Other(ToolError::conflict("Taken.").into()));
    assert_eq!(error.kind(), ErrorKind::Conflict);
}

#[test]
fn variants_without_a_kind_take_the_enums_mapping() {
    #[derive(ToolError)]
    #[tool_error(unavailable, message = "Down.", code = "down")]
    enum Service {
        Plain,
        #[tool_error(message = "{type} is down.")]
        Named {
            r#type: &'static str,
        },
        #[tool_error(unknown)]
        Own,
    }

    let errors = [
        Service::Plain,
        Service::Named { r#type: "Mail" },
        Service::Own,
    ];
    let [plain, named, own] = errors.map(ToolError::from);
    assert_eq!((plain.code(), plain.message()), ("down", "Down."));
    assert_eq!((named.code(), named.message()), ("down", "Mail is down."));
    assert_eq!(own.code(), "unknown");
}

#[test]
fn generic_borrowing_and_empty_types_derive_it() {
    #[derive(Debug, thiserror::Error, ToolError)]
    #[error("No {0}.")]
    #[tool_error(not_found)]
    struct Missing<T>(T);

    #[derive(Debug, thiserror::Error, ToolError)]
    #[error("Bad {0}.")]
    #[tool_error(invalid_arguments)]
    struct Bad<'a>(#[tool_error(did_you_mean)] &'a str);

    #[derive(ToolError)]
    #[tool_error(transparent)]
    struct Wrapper<E: Into<ToolError>>(E);

    #[derive(ToolError)]
    enum Never {}

    let word = String::from("jam");
    assert_eq!(ToolError::from(Bad(&word)).message(), "Bad jam.");
    assert_eq!(ToolError::from(Wrapper(Missing(7))).message(), "No 7.");
    assert!(None::<Never>.map(ToolError::from).is_none());
}
