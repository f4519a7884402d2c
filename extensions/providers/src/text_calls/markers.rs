//! The markers of each family of models. A new family is a row here.

use super::cursor::Cursor;
use super::syntax::Syntax::{self, Gemma, Json, Named, Python};
use super::syntax::named::Header;
use super::syntax::tags::{Content, Tags};

#[derive(Debug)]
pub(super) struct Marker {
    pub(super) text: &'static str,
    pub(super) role: Role,
    /// What must come next. It is not part of the marker.
    before: &'static str,
    /// Whether it counts only at the start of the reply, since it could be prose anywhere else.
    at_start: bool,
    /// Whether it is too weak a sign of a call to count for a tool that was not declared.
    pub(super) declared_only: bool,
}

#[derive(Debug)]
pub(super) enum Role {
    /// Opens a call in one of these syntaxes, which must differ in their first few tokens.
    Call(&'static [Syntax]),
    /// Opens a group of calls, each with a marker of its own.
    Section,
    /// Opens reasoning, which this text closes.
    Reasoning(&'static str),
    /// Closes reasoning that the prompt opened.
    ReasoningEnd,
    /// Says nothing that the reader needs, and is not shown.
    Ignored,
}

const QWEN: Syntax = Syntax::Tags(Tags {
    call: ["<function=", ">", "</function>"],
    key: ["<parameter=", ""],
    values: &[(">", Content::RawLines)],
    value_closer: "</parameter>",
});
const GLM: Syntax = Syntax::Tags(Tags {
    call: ["", "", "</tool_call>"],
    key: ["<arg_key>", "</arg_key>"],
    values: &[("<arg_value>", Content::Raw)],
    value_closer: "</arg_value>",
});
const MINIMAX: Syntax = Syntax::Tags(Tags {
    call: ["<invoke name=\"", "\">", "</invoke>"],
    key: ["<parameter name=\"", "\""],
    values: &[(">", Content::Raw)],
    value_closer: "</parameter>",
});
const DSML: Syntax = Syntax::Tags(Tags {
    call: ["<｜DSML｜invoke name=\"", "\">", "</｜DSML｜invoke>"],
    key: ["<｜DSML｜parameter name=\"", "\""],
    values: &[
        ("string=\"true\">", Content::String),
        ("string=\"false\">", Content::Json),
    ],
    value_closer: "</｜DSML｜parameter>",
});
const MISTRAL: Syntax = Named(Header {
    labels: &["[CALL_ID]"],
    ..Header::new("", "[ARGS]")
});
const DEEPSEEK_V3: Syntax = Named(Header {
    suffix: "```",
    ..Header::new("function<｜tool▁sep｜>", "```json")
});
const DEEPSEEK_V3_1: Syntax = Named(Header::new("", "<｜tool▁sep｜>"));
const KIMI: Syntax = Named(Header {
    numbered: true,
    ..Header::new("functions.", "<|tool_call_argument_begin|>")
});
const HARMONY: Syntax = Named(Header {
    labels: &["<|channel|>commentary", "", "<|constrain|>"],
    ..Header::new("to=functions.", "<|message|>")
});

#[rustfmt::skip]
static MARKERS: &[Marker] = &[
    // Hermes, Qwen, SmolLM3, Granite and GLM.
    call("<tool_call>", &[Json, QWEN, GLM, Python]), ignored("</tool_call>"),
    reasoning("<think>", "</think>"), marker("</think>", Role::ReasoningEnd),
    // Llama 3, and Qwen3-Coder when it leaves out `<tool_call>`.
    Marker { before: "<function=", declared_only: true, ..call("", &[QWEN]) },
    call("<|python_tag|>", &[Json, Python]), ignored("<|eom_id|>"), ignored("<|eot_id|>"),
    // Llama 4 and LFM2.
    call("<|python_start|>", &[Python, Json]), ignored("<|python_end|>"),
    call("<|tool_call_start|>", &[Python, Json]),
    // Mistral.
    call("[TOOL_CALLS]", &[Json, MISTRAL]),
    reasoning("[THINK]", "[/THINK]"), marker("[/THINK]", Role::ReasoningEnd),
    // DeepSeek.
    marker("<｜tool▁calls▁begin｜>", Role::Section), ignored("<｜tool▁calls▁end｜>"),
    call("<｜tool▁call▁begin｜>", &[DEEPSEEK_V3, DEEPSEEK_V3_1]), ignored("<｜tool▁call▁end｜>"),
    call("<｜DSML｜function_calls>", &[DSML]), ignored("</｜DSML｜function_calls>"),
    call("<｜DSML｜tool_calls>", &[DSML]), ignored("</｜DSML｜tool_calls>"),
    // Kimi K2.
    marker("<|tool_calls_section_begin|>", Role::Section), ignored("<|tool_calls_section_end|>"),
    call("<|tool_call_begin|>", &[KIMI]), ignored("<|tool_call_end|>"),
    // gpt-oss. A header that no other row takes, such as a call in `analysis`, is an unread call.
    call("<|channel|>commentary", &[HARMONY]), call("<|channel|>", &[]),
    Marker { before: " to=", ..call("<|start|>assistant", &[HARMONY]) },
    Marker { before: "to=functions.", at_start: true, ..call("", &[HARMONY]) },
    reasoning("<|channel|>analysis<|message|>", "<|end|>"),
    ignored("<|start|>assistant"), ignored("<|channel|>commentary<|message|>"),
    ignored("<|channel|>final<|message|>"), ignored("<|channel|>final <|constrain|>json<|message|>"),
    ignored("<|call|>"), ignored("<|end|>"), ignored("<|return|>"),
    // Gemma 4 and FunctionGemma.
    call("<|tool_call>", &[Gemma("<|\"|>")]), ignored("<tool_call|>"),
    reasoning("<|channel>thought", "<channel|>"), marker("<channel|>", Role::ReasoningEnd),
    call("<start_function_call>", &[Gemma("<escape>")]), ignored("<end_function_call>"),
    // MiniMax M2 and M1.
    call("<minimax:tool_call>", &[MINIMAX]), ignored("</minimax:tool_call>"),
    call("<tool_calls>", &[Json]), ignored("</tool_calls>"),
    // Granite 3 and Phi-4-mini.
    call("<|tool_call|>", &[Json]), ignored("<|/tool_call|>"),
    call("<function_call>", &[Json]), ignored("</function_call>"),
    Marker { at_start: true, ..reasoning("Here is my thought process:", "Here is my response:") },
    Marker { before: "[{", ..call("functools", &[Json]) },
];

const fn marker(text: &'static str, role: Role) -> Marker {
    Marker {
        text,
        role,
        before: "",
        at_start: false,
        declared_only: false,
    }
}

const fn call(text: &'static str, syntaxes: &'static [Syntax]) -> Marker {
    marker(text, Role::Call(syntaxes))
}

const fn reasoning(text: &'static str, closer: &'static str) -> Marker {
    marker(text, Role::Reasoning(closer))
}

const fn ignored(text: &'static str) -> Marker {
    marker(text, Role::Ignored)
}

impl Marker {
    const fn first_byte(&self) -> u8 {
        match self.text.as_bytes() {
            [first, ..] => *first,
            [] => self.before.as_bytes()[0],
        }
    }

    pub(super) fn opens_call(&self) -> bool {
        matches!(self.role, Role::Call(_) | Role::Section)
    }

    pub(super) fn ends_reasoning(&self) -> bool {
        matches!(self.role, Role::ReasoningEnd)
    }
}

/// Whether a marker that counts amid prose may start with this byte.
pub(super) fn may_start(byte: u8) -> bool {
    static FIRST_BYTES: [bool; 256] = {
        let (mut table, mut row) = ([false; 256], 0);
        while row < MARKERS.len() {
            table[MARKERS[row].first_byte() as usize] |= !MARKERS[row].at_start;
            row += 1;
        }
        table
    };
    FIRST_BYTES[usize::from(byte)]
}

/// The longest marker at the cursor, which does not move.
pub(super) fn find(cursor: &mut Cursor<'_>, at_start: bool) -> Option<&'static Marker> {
    let start = cursor.at;
    let first = cursor.rest().bytes().next();
    cursor.hit_end |= first.is_none();
    let is_here = |marker: &&Marker| {
        let found = Some(marker.first_byte()) == first
            && (at_start || !marker.at_start)
            && cursor.eat(marker.text)
            && cursor.sees(marker.before);
        cursor.at = start;
        found
    };
    let length = |marker: &&Marker| marker.text.len() + marker.before.len();
    MARKERS.iter().filter(is_here).max_by_key(length)
}

/// Whether a marker that is `wanted` stands anywhere in `text`.
pub(super) fn contains(text: &str, wanted: fn(&Marker) -> bool) -> bool {
    let mut starts = text
        .bytes()
        .enumerate()
        .filter(|(_, byte)| may_start(*byte));
    starts.any(|(at, _)| find(&mut Cursor::new(&text[at..]), false).is_some_and(wanted))
}
