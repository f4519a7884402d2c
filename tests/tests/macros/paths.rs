use tool_runtime::{Registry, ToolError, tool, tools};

use crate::support::{names, reviewed, text_with};

mod oven {
    /// Tell the oven's state.
    #[tool_runtime::tool(read_only)]
    pub(super) fn status() {}

    pub(super) mod door {
        /// Open the door.
        #[tool_runtime::tool(writes)]
        pub(crate) fn open() {}

        /// Close the door.
        #[tool_runtime::tool(writes)]
        pub(crate) fn close() {}
    }

    pub(super) use self::door::open as open_door;
}

mod fridge {
    /// Tell the fridge's state.
    #[tool_runtime::tool(read_only)]
    pub(super) fn status() {}
}

#[test]
fn tools_follow_imports_and_re_exports() {
    use oven::door::*;

    let tools = tools![crate::paths::oven::status, oven::open_door, close];
    assert_eq!(
        names(&reviewed::<()>("paths/close", tools)),
        ["status", "open", "close"]
    );
}

#[test]
fn two_tools_of_one_name_are_refused() {
    let error = Registry::<()>::new(tools![oven::status, fridge::status])
        .err()
        .unwrap();
    assert!(error.to_string().contains("status"), "{error}");
}

#[test]
fn a_list_may_be_empty() {
    assert!(
        Registry::<()>::new(tools![])
            .unwrap()
            .declarations()
            .is_empty()
    );
}

/// Has the name of a crate.
#[tool]
fn uuid() {}

/// Has the name of a standard macro.
#[tool]
fn write() {}

/// Has the name of a built-in attribute.
#[tool]
fn link() {}

#[test]
fn a_tool_may_share_its_name_with_a_crate_or_a_macro() {
    let registry = reviewed::<()>("paths/link", tools![self::uuid, write, link]);
    assert_eq!(names(&registry), ["uuid", "write", "link"]);
}

#[test]
fn every_macro_takes_the_runtimes_path() {
    mod facade {
        pub(super) use tool_runtime as kit;
    }
    use facade::kit;

    #[derive(kit::ToolContext)]
    #[context(crate = kit)]
    struct App(u8);

    #[derive(kit::ToolError)]
    #[tool_error(crate = facade::kit, forbidden, message = "No.")]
    struct Refused;

    /// Say who calls.
    #[kit::tool(crate = kit)]
    fn who(
        #[cfg(test)]
        #[context]
        id: &u8,
    ) -> u8 {
        *id
    }

    #[kit::toolset(crate = kit)]
    impl App {
        /// Say who owns.
        #[cfg(test)]
        #[kit::tool]
        fn owner(&self) -> u8 {
            self.0
        }
    }

    assert_eq!(
        text_with(
            &reviewed("paths/who", kit::tools![who]),
            &App(1),
            "who",
            "{}"
        ),
        "1"
    );
    assert_eq!(
        text_with(
            &reviewed("paths/owner", App(2).into_tools()),
            &(),
            "owner",
            "{}"
        ),
        "2"
    );
    assert_eq!(ToolError::from(Refused).message(), "No.");
}
