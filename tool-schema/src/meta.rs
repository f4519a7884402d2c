//! The keys that the runtime writes in the `_meta` of a declaration or a result.

/// What every one of these keys starts with.
pub const PREFIX: &str = "tool-runtime/";
/// The tool's tags.
pub const TAGS: &str = "tool-runtime/tags";
/// Whole calls that are known to be valid.
pub const EXAMPLES: &str = "tool-runtime/examples";
/// Groups of parameters, of which a call gives exactly one.
pub const EXACTLY_ONE_OF: &str = "tool-runtime/exactlyOneOf";
/// Groups of parameters, of which a call gives one or more.
pub const AT_LEAST_ONE_OF: &str = "tool-runtime/atLeastOneOf";
/// The ways in which the tool can fail.
pub const ERRORS: &str = "tool-runtime/errors";
/// Whether every call waits for a person's approval.
pub const CONFIRM: &str = "tool-runtime/confirm";
/// For how many milliseconds an equal call gets the first result.
pub const ONCE: &str = "tool-runtime/onceMs";
/// The lint rules that the tool is exempt from.
pub const ALLOW: &str = "tool-runtime/allow";
/// Other names that a call may give a parameter, each with the name that the schema declares.
pub const ALIASES: &str = "tool-runtime/aliases";
/// In a result: the cap removed some of it.
pub const CUT: &str = "tool-runtime/cut";
