use tool_runtime::{Registry, ToolError};
pub(crate) use tool_tests::reviewed;

pub(crate) fn names<C: Send + Sync + 'static>(registry: &Registry<C>) -> Vec<&str> {
    registry.declarations().iter().map(|it| it.name()).collect()
}

/// The text of a call that must succeed.
#[track_caller]
pub(crate) fn text(registry: &Registry, name: &str, arguments: &str) -> String {
    text_with(registry, &(), name, arguments)
}

#[track_caller]
pub(crate) fn text_with<C: Send + Sync + 'static>(
    registry: &Registry<C>,
    context: &C,
    name: &str,
    arguments: &str,
) -> String {
    let outcome = pollster::block_on(registry.call(context, name, arguments));
    assert!(!outcome.is_error(), "{}", outcome.text());
    outcome.text().to_string()
}

/// The error of a call that must fail.
#[track_caller]
pub(crate) fn error(registry: &Registry, name: &str, arguments: &str) -> ToolError {
    let outcome = pollster::block_on(registry.call(&(), name, arguments));
    outcome.error().expect("the call succeeded").clone()
}
