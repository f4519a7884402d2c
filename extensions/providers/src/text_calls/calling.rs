/// How tools are offered to a model, and where its calls are looked for.
///
/// Give it to [`WireBuilder::calling`](crate::WireBuilder::calling). See
/// [calls written as text](crate::manual::text_calls).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Calling {
    /// The request has `tools`, and only the API's own calls count.
    #[default]
    Native,
    /// As `Native`, but if a response has no calls, those written in its text count. That also runs
    /// calls that the model should not have made, so measure it on your model first.
    NativeOrText,
    /// The request has no `tools`. Its system text lists them and says how to call them, calls are
    /// read from the reply's text, and results go back as the user's text.
    Prompted,
}
