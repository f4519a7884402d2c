//! Every compile error that the macros give, one case each.
//!
//! After changing a message, run with `TRYBUILD=overwrite` and read the diff.

#[test]
fn each_mistake_gets_its_message() {
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}
