use std::sync::Mutex;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tool_runtime::{Registry, tool, toolset};

use crate::support::{names, reviewed, text, text_with};

struct Pantry<T, const SHELVES: u8>(Mutex<Vec<T>>);

#[toolset]
impl<T, const SHELVES: u8> Pantry<T, SHELVES>
where
    T: Serialize + DeserializeOwned + JsonSchema + Clone + Send,
{
    const TOP: u8 = SHELVES;

    fn new() -> Self {
        Self(Mutex::default())
    }

    /// Put something in.
    #[tool(writes)]
    async fn put(
        &self,
        /// The thing.
        item: T,
        /// The shelf.
        #[arg(default = Self::TOP, range = 1..=SHELVES)]
        shelf: u8,
    ) -> u8 {
        self.0.lock().unwrap().push(item);
        shelf
    }

    /// List what is in.
    #[tool(read_only, blocking)]
    fn list(&self) -> Vec<T> {
        self.0.lock().unwrap().clone()
    }
}

#[test]
fn methods_share_their_value() {
    let registry = reviewed("toolsets/list", Pantry::<String, 3>::new().into_tools());
    assert_eq!(names(&registry), ["put", "list"]);
    assert_eq!(text(&registry, "put", r#"{"item": "jam"}"#), "3");
    assert_eq!(text(&registry, "list", "{}"), r#"["jam"]"#);
}

#[test]
fn each_instance_of_a_generic_has_its_own_schema() {
    let item = |tools| {
        let registry: Registry = Registry::new(tools).unwrap();
        registry.declarations()[0].input_schema()["properties"]["item"]["type"].clone()
    };
    assert_eq!(item(Pantry::<bool, 1>::new().into_tools()), "boolean");
    assert_eq!(item(Pantry::<String, 1>::new().into_tools()), "string");
}

#[test]
fn a_method_borrows_from_its_value_and_its_context() {
    struct Sign(String);

    #[toolset]
    impl Sign {
        /// Read the sign.
        #[tool(read_only)]
        fn read<'a>(&'a self, #[context] reader: &'a str) -> [&'a str; 2] {
            [&self.0, reader]
        }
    }

    let registry = reviewed("toolsets/read", Sign("open".into()).into_tools());
    assert_eq!(
        text_with(&registry, &std::sync::Arc::<str>::from("ada"), "read", "{}"),
        r#"["open","ada"]"#
    );
}

#[test]
fn a_macro_may_write_the_whole_block() {
    struct Bell;

    macro_rules! tools_of {
        ($ty:ty, $($method:item)*) => {
            #[toolset]
            impl $ty {
                $($method)*
            }
        };
    }
    tools_of! {
        Bell,
        fn sound(&self) -> &str { "ding" }
        /// Ring.
        #[tool]
        fn ring(&self) -> &str { self.sound() }
    }

    assert_eq!(
        text(&reviewed("toolsets/ring", Bell.into_tools()), "ring", "{}"),
        "ding"
    );
}
