//! The macros of `tool-runtime`. Depend on that crate, which re-exports them and has the guide.

mod cfg;
mod context;
mod errors;
mod function;
mod list;
mod options;
mod paths;
mod syntax;
#[cfg(test)]
mod tests;
mod tool;
mod tool_error;
mod toolset;

use proc_macro::TokenStream;
use syn::parse_macro_input;

/// Turns a documented function into a tool, to be listed in `tools![..]`.
///
/// The doc comment is the description, and each parameter needs one of its own. The function
/// stays callable as written.
///
/// | In `#[tool(..)]` | Meaning |
/// |---|---|
/// | `read_only`, `writes`, `destructive` | The effect. With none, the tool counts as destructive |
/// | `idempotent`, `closed_world` | Safe to repeat; reaches nothing outside the application |
/// | `name = ".."`, `title = ".."`, `tags("..")` | How it is called, shown and found |
/// | `description = expr` | A constant string, in place of the doc comment |
/// | `exactly_one_of(a, b)`, `at_least_one_of(a, b)` | Either/or parameters |
/// | `example = r#"{..}"#` | A whole call |
/// | `blocking`, `timeout = "10s"` | Run off the executor; give up after this long |
/// | `empty = ".."`, `max_output = 3000` | What to say for an empty result; where to cut a long one |
/// | `fields`, `fields(always(id))`, `compact(id, name)` | Let the model ask for less of the result |
/// | `items = "rows"` | The list in the result that those apply to |
/// | `confirm`, `once = "10m"` | Wait for a person's approval; do not run a repeat |
/// | `confirm = path` | As `confirm`; this function, with the tool's parameters, words the question |
/// | `allow(missing_docs)` | Accept a tool or parameter with no description |
/// | `allow(no_limit, ..)` | Switch these rules of the lint off for this tool |
/// | `crate = path` | Where the runtime is, if it was renamed |
///
/// | On a parameter | Meaning |
/// |---|---|
/// | `#[arg(default)]`, `#[arg(default = expr)]` | Optional, with this value |
/// | `#[arg(range = 1..=50, length = 1..=200, pattern = "..")]` | Declared and enforced |
/// | `#[arg(rename = "..", example = expr)]` | The declared name; a sample value |
/// | `#[arg(exact)]` | Never repaired |
/// | `#[arg(flatten)]` | The type's fields become parameters |
/// | `#[context] db: &Db` | Given by the application, never by the model |
/// | `#[call] call: &CallInfo` | This call's id, deadline, progress and cancellation |
#[proc_macro_attribute]
pub fn tool(options: TokenStream, item: TokenStream) -> TokenStream {
    tool::expand(options.into(), item.into()).into()
}

/// Gives a type `into_tools(self)`, from the `#[tool]` methods of an inherent `impl` block.
///
/// The methods take `&self`, and the tools share the value. `#[toolset(admin_tools)]` gives
/// `admin_tools(self: &Arc<Self>)` instead, so that a type can have several blocks that share one
/// value. `crate = path` names a renamed runtime.
#[proc_macro_attribute]
pub fn toolset(options: TokenStream, item: TokenStream) -> TokenStream {
    toolset::expand(options.into(), item.into()).into()
}

/// Derives `From<Self> for ToolError`, and lists the mapping in each tool's declaration.
///
/// Each variant needs `#[tool_error(kind)]`, unless the enum gives a default. The kinds are
/// `invalid_arguments`, `not_found`, `conflict`, `forbidden`, `rate_limited`, `unavailable`,
/// `timeout`, `database_error` and `unknown`. The model reads the variant's `Display` text, except
/// for the last two, which stay hidden.
///
/// | In `#[tool_error(..)]` | Meaning |
/// |---|---|
/// | `message = ".."`, `hint = ".."` | What went wrong and what to do; both may use `{field}` |
/// | `code = ".."` | A finer code than the kind |
/// | `use_instead = ".."` | A tool that may do the job |
/// | `retryable = bool` | Overrides the kind's answer |
/// | `transparent` | Map the only field as if the tool had returned it |
/// | `did_you_mean`, `retry_after` | On a field: it holds suggestions, or a `Duration` |
/// | `crate = path` | On the type: where the runtime is, if it was renamed |
#[proc_macro_derive(ToolError, attributes(tool_error))]
pub fn derive_tool_error(item: TokenStream) -> TokenStream {
    tool_error::expand(&parse_macro_input!(item)).into()
}

/// Lets tools ask for any field of a struct with `#[context]`, by its type.
///
/// An `Arc<T>` field provides `T` as well. `#[context(skip)]` leaves a field out, and
/// `#[context(crate = path)]` on the struct names a renamed runtime.
#[proc_macro_derive(ToolContext, attributes(context))]
pub fn derive_tool_context(item: TokenStream) -> TokenStream {
    context::expand(&parse_macro_input!(item)).into()
}

/// The body of `tools![..]`, which passes `$crate` first.
#[doc(hidden)]
#[proc_macro]
pub fn list_tools(input: TokenStream) -> TokenStream {
    list::expand(input.into()).into()
}
