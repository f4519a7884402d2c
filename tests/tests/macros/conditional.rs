//! `test` is a condition that holds here, and `not(test)` one that does not.

use tool_runtime::{Registry, tool, tools, toolset};

use crate::support::{names, reviewed, text};

#[test]
fn a_list_skips_tools_that_cfg_removed() {
    /// Print.
    #[tool]
    #[cfg(not(test))]
    fn print() {}

    /// Scan.
    #[cfg(test)]
    #[tool]
    fn scan() {}

    let tools = tools![
        #[cfg(not(test))]
        print,
        #[cfg(test)]
        scan,
    ];
    assert_eq!(names(&reviewed::<()>("conditional/scan", tools)), ["scan"]);
}

#[test]
fn a_removed_parameter_takes_its_place_and_its_context_with_it() {
    /// Copy a page.
    #[tool(writes)]
    fn copy(
        #[cfg(not(test))]
        #[context]
        printer: &NoSuchType,
        /// In colour?
        #[cfg(not(test))]
        colour: bool,
        #[cfg(test)]
        #[cfg_attr(test, doc = "How many.", arg(default = 2))]
        #[cfg_attr(not(test), arg(default = 9))]
        copies: u8,
    ) -> u8 {
        copies
    }

    let registry = reviewed("conditional/copy", tools![copy]);
    assert_eq!(text(&registry, "copy", "{}"), "2");
    assert_eq!(text(&registry, "copy", r#"{"copies": 3}"#), "3");
}

#[test]
fn a_toolset_has_only_the_methods_that_cfg_kept() {
    struct Office;

    #[toolset]
    impl Office {
        /// Send a fax.
        #[cfg(not(test))]
        #[tool]
        fn send(&self, #[context] line: &NoSuchType) {}

        /// Send a mail.
        #[tool]
        #[cfg(test)]
        fn send(&self, #[cfg(not(test))] stamp: u8) {}

        /// Shred.
        #[cfg_attr(test, tool(destructive))]
        fn shred(&self) {
            self.staple();
        }

        #[cfg_attr(not(test), tool)]
        fn staple(&self) {}
    }

    let registry = reviewed::<()>("conditional/send", Office.into_tools());
    assert_eq!(names(&registry), ["send", "shred"]);
}

#[test]
fn a_toolset_may_lose_every_tool_to_cfg() {
    struct Closed;

    #[toolset]
    impl Closed {
        /// Open.
        #[cfg(not(test))]
        #[tool]
        fn open(&self) {}
    }

    let registry: Registry = Registry::new(Closed.into_tools()).unwrap();
    assert!(registry.declarations().is_empty());
}
