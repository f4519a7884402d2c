use std::sync::Arc;

use tool_runtime::{Provides, Registry, ToolContext, tool, tools};

use crate::support::{reviewed, text_with};

struct Db(&'static str);
struct User(&'static str);

trait Clock: Send + Sync {
    fn hour(&self) -> u8;
}

impl Clock for u8 {
    fn hour(&self) -> u8 {
        *self
    }
}

/// Name the database.
#[tool(read_only)]
fn database(#[context] db: &Db) -> &str {
    db.0
}

#[test]
fn a_type_and_its_arc_provide_it() {
    let registry = Registry::new(tools![database]).unwrap();
    assert_eq!(text_with(&registry, &Db("own"), "database", "{}"), "own");
    let registry = Registry::new(tools![database]).unwrap();
    assert_eq!(
        text_with(&registry, &Arc::new(Db("shared")), "database", "{}"),
        "shared"
    );
}

#[test]
fn a_derived_context_provides_each_field() {
    #[derive(ToolContext)]
    struct App {
        db: Arc<Db>,
        user: User,
        clock: Arc<dyn Clock>,
        #[context(skip)]
        admin: User,
    }

    /// Greet the user.
    #[tool(read_only)]
    async fn greet(
        #[context] user: &User,
        /// The greeting.
        word: &str,
        #[context] clock: &dyn Clock,
        #[context] db: &Arc<Db>,
        #[context] app: &App,
    ) -> String {
        format!(
            "{word} {} at {} in {} for {}",
            user.0,
            clock.hour(),
            db.0,
            app.admin.0
        )
    }

    let app = App {
        db: Arc::new(Db("main")),
        user: User("ada"),
        clock: Arc::new(9),
        admin: User("root"),
    };
    let registry = reviewed("contexts", tools![greet, database]);
    let greeting = text_with(&registry, &app, "greet", r#"{"word": "hi"}"#);
    assert_eq!(greeting, "hi ada at 9 in main for root");
    assert_eq!(text_with(&registry, &app, "database", "{}"), "main");
}

#[test]
fn tuple_and_generic_structs_derive_it_too() {
    #[derive(ToolContext)]
    struct Pair(Db, User);

    #[derive(ToolContext)]
    struct Shared<S: ?Sized>(Arc<S>);

    let pair = Pair(Db("main"), User("ada"));
    assert_eq!(Provides::<User>::provide(&pair).0, "ada");
    let shared = Shared::<dyn Clock>(Arc::new(4));
    assert_eq!(Provides::<dyn Clock>::provide(&shared).hour(), 4);
}
