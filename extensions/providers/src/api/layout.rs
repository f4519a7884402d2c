//! Where an API keeps the calls of a turn, and what it accepts there.

pub(crate) struct CallLayout {
    pub(super) list: CallList,
    /// The path from an entry of the list to the object with the call's name and arguments.
    pub(super) body: &'static str,
    /// The path from an entry to the object with the call's id, and the id's key.
    pub(super) id: (&'static str, &'static str),
    pub(super) ids: IdRule,
    pub(super) arguments_key: &'static str,
    pub(super) arguments: ArgumentForm,
}

#[derive(Clone, Copy)]
pub(super) enum CallList {
    /// The calls are among the turn's own items.
    Items,
    /// They are among the blocks under this key of one message.
    Blocks(&'static str),
    /// They are the `tool_calls` of one message, beside its `content`.
    ToolCalls,
}

#[derive(Clone, Copy)]
pub(super) enum IdRule {
    /// Results are matched by order, so a call may have none.
    Optional,
    /// Any text will do. Some servers keep a signature or the tool's name in it.
    Required,
    /// ASCII letters, digits and this punctuation.
    Restricted {
        punctuation: &'static str,
        max_length: usize,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ArgumentForm {
    /// The JSON text of an object.
    Text,
    Object,
    ObjectOrAbsent,
}
