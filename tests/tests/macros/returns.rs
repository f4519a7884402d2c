use std::convert::Infallible;

use schemars::JsonSchema;
use serde::Serialize;
use tool_runtime::{Registry, tool, tools};

use crate::support::{reviewed, text};

type Fallible<T> = std::io::Result<T>;
type Nothing = ();

#[derive(Serialize, JsonSchema)]
struct Jar<'a> {
    label: &'a str,
}

#[derive(Serialize)]
struct Schemaless {
    size: u8,
}

/// Each tool's text, and whether it has an output schema.
fn results(registry: &Registry) -> Vec<(String, bool)> {
    let declarations = registry.declarations().iter();
    declarations
        .map(|it| {
            (
                text(registry, it.name(), "{}"),
                it.output_schema().is_some(),
            )
        })
        .collect()
}

#[test]
fn unit_is_done_however_it_is_written() {
    /// Return nothing.
    #[tool]
    async fn implicit() {}

    /// Return an alias.
    #[tool]
    fn aliased() -> Nothing {}

    /// Return a result.
    #[tool]
    fn fallible() -> Fallible<()> {
        Ok(())
    }

    let registry = reviewed("returns/aliased", tools![implicit, aliased, fallible]);
    assert_eq!(results(&registry), vec![("Done.".to_owned(), false); 3]);
}

#[test]
fn a_type_with_a_schema_declares_it() {
    /// Return a value.
    #[tool]
    fn plain() -> Jar<'static> {
        Jar { label: "jam" }
    }

    /// Return a result that is serializable as a whole.
    #[tool]
    async fn either() -> Result<Jar<'static>, String> {
        Ok(plain())
    }

    /// Return what cannot fail.
    #[tool]
    fn certain() -> Result<Box<Jar<'static>>, Infallible> {
        Ok(Box::new(plain()))
    }

    /// Return an opaque type.
    #[tool]
    fn opaque() -> impl Serialize + JsonSchema {
        plain()
    }

    let registry = reviewed("returns/certain", tools![plain, either, certain, opaque]);
    assert_eq!(
        results(&registry),
        vec![(r#"{"label":"jam"}"#.to_owned(), true); 4]
    );
}

#[test]
fn a_type_without_a_schema_is_still_sent() {
    /// Return a value with no schema.
    #[tool]
    fn schemaless() -> Schemaless {
        Schemaless { size: 1 }
    }

    /// Return an opaque type in a result.
    #[tool]
    async fn hidden() -> Fallible<impl Serialize> {
        Ok(schemaless())
    }

    let registry = reviewed("returns/hidden", tools![schemaless, hidden]);
    assert_eq!(
        results(&registry),
        vec![(r#"{"size":1}"#.to_owned(), false); 2]
    );
}
