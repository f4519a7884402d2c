use tool_runtime::{ToolError, tool, tools};

use crate::support::{reviewed, text, text_with};

/// No prelude, and the usual names taken by something else.
#[no_implicit_prelude]
#[allow(dead_code, non_upper_case_globals, unused_macros)]
mod hostile {
    struct Option;
    struct Result;
    struct Some;
    struct None;
    struct Ok;
    struct Err;
    struct Box;
    struct Vec;
    struct String;
    struct Default;
    struct Send;
    struct C;
    mod core {}
    mod std {}
    mod tool_runtime {}
    const context: () = ();
    const input: () = ();
    const error: () = ();
    const value: () = ();
    macro_rules! format {
        () => {};
    }
    macro_rules! vec {
        () => {};
    }

    #[derive(::tool_runtime::ToolContext)]
    pub(super) struct App(pub(super) u8);

    #[derive(::tool_runtime::ToolError)]
    #[tool_error(conflict, message = "Stuck at {0}.")]
    pub(super) struct Stuck(pub(super) u8);

    /// Add.
    #[::tool_runtime::tool(title = "Add", timeout = "1m", tags("sums"))]
    pub(super) async fn add(
        #[context] base: &u8,
        /// A number.
        #[arg(default, range = 0..9)]
        number: u8,
        /// Words.
        #[arg(example = "two", length = 1..)]
        _words: ::core::option::Option<&str>,
    ) -> ::core::result::Result<u8, Stuck> {
        ::core::result::Result::Ok(base + number)
    }

    pub(super) struct Counter;

    #[::tool_runtime::toolset]
    impl Counter {
        /// Give one.
        #[::tool_runtime::tool]
        fn one(&self) -> u8 {
            1
        }
    }

    pub(super) fn all() -> ::tool_runtime::Tools<App> {
        ::tool_runtime::tools![add]
    }
}

#[test]
fn generated_code_uses_none_of_the_users_names() {
    let app = hostile::App(2);
    let registry = reviewed("hygiene/add", hostile::all());
    assert_eq!(text_with(&registry, &app, "add", r#"{"number": 3}"#), "5");
    assert_eq!(
        text(
            &reviewed("hygiene/one", hostile::Counter.into_tools()),
            "one",
            "{}"
        ),
        "1"
    );
    assert_eq!(ToolError::from(hostile::Stuck(4)).message(), "Stuck at 4.");
}

#[test]
fn parameters_may_have_the_functions_name_or_ours() {
    /// Join.
    #[tool(allow(missing_docs))]
    fn query(query: u8, __input: u8, __argument0: u8) -> [u8; 3] {
        [query, __input, __argument0]
    }

    let registry = reviewed("hygiene/query", tools![query]);
    let arguments = r#"{"query": 1, "__input": 2, "__argument0": 3}"#;
    assert_eq!(text(&registry, "query", arguments), "[1,2,3]");
}

#[test]
fn raw_identifiers_lose_their_prefix() {
    /// Move a piece.
    #[tool(writes, at_least_one_of(r#type, r#in))]
    fn r#move(
        /// The piece.
        r#type: Option<String>,
        /// The square.
        r#in: Option<String>,
    ) -> Option<String> {
        r#type.or(r#in)
    }

    let registry = reviewed("hygiene/move", tools![r#move]);
    assert_eq!(text(&registry, "move", r#"{"type": "rook"}"#), "rook");
}

#[test]
fn tools_can_be_written_by_macro_rules() {
    macro_rules! echo {
        ($(#[$doc:meta])* $name:ident, $declared:literal, $ty:ty, $default:expr, $range:expr) => {
            $(#[$doc])*
            #[tool(read_only, name = $declared)]
            fn $name(
                /// What to say.
                #[arg(default = $default, length = $range)]
                word: $ty,
            ) -> String {
                word.to_owned()
            }
        };
    }
    echo!(
        /// Say it back.
        say, "echo", &str, "hello", 1..=9
    );

    assert_eq!(
        text(&reviewed("hygiene/echo", tools![say]), "echo", "{}"),
        "hello"
    );
}
