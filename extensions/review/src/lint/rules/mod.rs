//! The table of rules. Each gives at most one finding for each tool.

mod descriptions;
mod duplicates;
mod formats;
mod keywords;
mod names;
mod parameters;
mod safety;
mod set;

use super::rule::{Check, Level, Rule};

pub(super) const ALL: &[Rule] = &[
    Rule {
        id: "missing_description",
        level: Level::Error,
        reason: "A model chooses a tool by its description.",
        checks: &[Check::Tool(descriptions::missing)],
    },
    Rule {
        id: "thin_description",
        level: Level::Warning,
        reason: "A description that repeats the name tells a model nothing more.",
        checks: &[Check::Tool(descriptions::thin)],
    },
    Rule {
        id: "long_description",
        level: Level::Warning,
        reason: "It is paid for in every request, and buries what matters.",
        checks: &[Check::Tool(descriptions::long)],
    },
    Rule {
        id: "no_when_to_use",
        level: Level::Warning,
        reason: "Between tools that look alike, a model guesses.",
        checks: &[Check::Each(descriptions::no_when_to_use)],
    },
    Rule {
        id: "no_returns",
        level: Level::Warning,
        reason: "A model cannot tell whether the result will hold what it needs.",
        checks: &[Check::Tool(descriptions::no_returns)],
    },
    Rule {
        id: "no_limit",
        level: Level::Warning,
        reason: "A model takes a list that was cut for the whole.",
        checks: &[Check::Tool(descriptions::no_limit)],
    },
    Rule {
        id: "no_empty_case",
        level: Level::Warning,
        reason: "A model takes an empty result for a failure, and tries again.",
        checks: &[Check::Tool(descriptions::no_empty_case)],
    },
    Rule {
        id: "generic_name",
        level: Level::Warning,
        reason: "A name that fits any task is chosen for the wrong ones.",
        checks: &[Check::Tool(names::generic)],
    },
    Rule {
        id: "abbreviated_name",
        level: Level::Warning,
        reason: "A model matches names to the words of a request.",
        checks: &[Check::Tool(names::abbreviated)],
    },
    Rule {
        id: "not_verb_noun",
        level: Level::Warning,
        reason: "One pattern lets a model tell the action and the subject from the name.",
        checks: &[Check::Tool(names::not_verb_noun)],
    },
    Rule {
        id: "undescribed_parameter",
        level: Level::Error,
        reason: "A model has to guess what to send.",
        checks: &[Check::Tool(parameters::undescribed)],
    },
    Rule {
        id: "vague_parameter",
        level: Level::Warning,
        reason: "A model fills a parameter by its name first.",
        checks: &[Check::Tool(parameters::vague)],
    },
    Rule {
        id: "free_text_instruction",
        level: Level::Warning,
        reason: "An instruction in prose cannot be checked, and hides what the tool can do.",
        checks: &[Check::Tool(parameters::instruction)],
    },
    Rule {
        id: "choices_without_enum",
        level: Level::Warning,
        reason: "Only an enum is enforced, and used to constrain what a model writes.",
        checks: &[Check::Tool(parameters::choices)],
    },
    Rule {
        id: "unstated_default",
        level: Level::Warning,
        reason: "A model cannot tell whether it may leave the parameter out.",
        checks: &[Check::Tool(parameters::unstated_default)],
    },
    Rule {
        id: "too_many_parameters",
        level: Level::Warning,
        reason: "Each parameter is another chance of a wrong call.",
        checks: &[Check::Tool(parameters::too_many)],
    },
    Rule {
        id: "write_switch",
        level: Level::Warning,
        reason: "Clients run a read-only tool without asking.",
        checks: &[Check::Tool(safety::write_switch)],
    },
    Rule {
        id: "model_chosen_tenant",
        level: Level::Warning,
        reason: "A model can be talked into naming somebody else's.",
        checks: &[Check::Tool(safety::tenant)],
    },
    Rule {
        id: "missing_hints",
        level: Level::Warning,
        reason: "Without hints, a client must treat a tool as destructive.",
        checks: &[
            Check::Tool(safety::missing_hints),
            Check::Set(safety::no_hints_at_all),
        ],
    },
    Rule {
        id: "contrary_hints",
        level: Level::Warning,
        reason: "A model believes the name, and a client believes the hints.",
        checks: &[Check::Tool(safety::contrary_hints)],
    },
    Rule {
        id: "unconfirmed_destructive",
        level: Level::Warning,
        reason: "One wrong call loses data.",
        checks: &[Check::Tool(safety::unconfirmed)],
    },
    Rule {
        id: "duplicate_name",
        level: Level::Error,
        reason: "Only one of the tools can be called.",
        checks: &[Check::Tool(duplicates::duplicate_name)],
    },
    Rule {
        id: "near_duplicate",
        level: Level::Warning,
        reason: "A model picks between twins at random.",
        checks: &[Check::Each(duplicates::near_duplicate)],
    },
    Rule {
        id: "no_prefixes",
        level: Level::Warning,
        reason: "In a long list, prefixes show which tools belong together.",
        checks: &[Check::Set(set::no_prefixes)],
    },
    Rule {
        id: "absent_tool",
        level: Level::Warning,
        reason: "A model calls the tool that it is told to, and fails.",
        checks: &[Check::Tool(set::absent_tool)],
    },
    Rule {
        id: "malformed_keyword",
        level: Level::Error,
        reason: "An API refuses the tool, or the keyword is ignored and nothing is held to it.",
        checks: &[Check::Tool(keywords::malformed)],
    },
    Rule {
        id: "refused_schema",
        level: Level::Error,
        reason: "One tool that an API refuses fails the whole request.",
        checks: &[Check::Tool(formats::refused)],
    },
    Rule {
        id: "weakened_schema",
        level: Level::Warning,
        reason: "The API no longer holds the model to what is declared.",
        checks: &[
            Check::Tool(formats::weakened),
            Check::Set(formats::too_many_tools),
        ],
    },
    Rule {
        id: "token_budget",
        level: Level::Warning,
        reason: "Every declaration is sent with every request.",
        checks: &[Check::Set(set::token_budget)],
    },
];
