//! The table of rules. Each gives at most one finding a tool.

mod authority;
mod descriptions;
mod formats;
mod names;
mod parameters;
mod set;

use super::{Level, Rule};

pub(super) const ALL: &[Rule] = &[
    Rule {
        id: "missing_description",
        level: Level::Error,
        reason: "A model chooses a tool by its description.",
        of_tool: Some(descriptions::missing),
        of_set: None,
    },
    Rule {
        id: "thin_description",
        level: Level::Warning,
        reason: "A description that repeats the name tells a model nothing more.",
        of_tool: Some(descriptions::thin),
        of_set: None,
    },
    Rule {
        id: "long_description",
        level: Level::Warning,
        reason: "It is paid for in every request, and buries what matters.",
        of_tool: Some(descriptions::long),
        of_set: None,
    },
    Rule {
        id: "no_when_to_use",
        level: Level::Warning,
        reason: "Between tools that look alike, a model guesses.",
        of_tool: Some(descriptions::no_when_to_use),
        of_set: None,
    },
    Rule {
        id: "no_returns",
        level: Level::Warning,
        reason: "A model cannot tell whether the result will hold what it needs.",
        of_tool: Some(descriptions::no_returns),
        of_set: None,
    },
    Rule {
        id: "no_limit",
        level: Level::Warning,
        reason: "A model takes a list that was cut for the whole.",
        of_tool: Some(descriptions::no_limit),
        of_set: None,
    },
    Rule {
        id: "no_empty_case",
        level: Level::Warning,
        reason: "A model takes an empty result for a failure, and tries again.",
        of_tool: Some(descriptions::no_empty_case),
        of_set: None,
    },
    Rule {
        id: "generic_name",
        level: Level::Warning,
        reason: "A name that fits any task is chosen for the wrong ones.",
        of_tool: Some(names::generic),
        of_set: None,
    },
    Rule {
        id: "abbreviated_name",
        level: Level::Warning,
        reason: "A model matches names to the words of a request.",
        of_tool: Some(names::abbreviated),
        of_set: None,
    },
    Rule {
        id: "not_verb_noun",
        level: Level::Warning,
        reason: "One pattern lets a model tell the action and the subject from the name.",
        of_tool: Some(names::not_verb_noun),
        of_set: None,
    },
    Rule {
        id: "undescribed_parameter",
        level: Level::Error,
        reason: "A model has to guess what to send.",
        of_tool: Some(parameters::undescribed),
        of_set: None,
    },
    Rule {
        id: "vague_parameter",
        level: Level::Warning,
        reason: "A model fills a parameter by its name first.",
        of_tool: Some(parameters::vague),
        of_set: None,
    },
    Rule {
        id: "free_text_instruction",
        level: Level::Warning,
        reason: "An instruction in prose cannot be checked, and hides what the tool can do.",
        of_tool: Some(parameters::instruction),
        of_set: None,
    },
    Rule {
        id: "choices_without_enum",
        level: Level::Warning,
        reason: "Only an enum is enforced, and used to constrain what a model writes.",
        of_tool: Some(parameters::choices),
        of_set: None,
    },
    Rule {
        id: "unstated_default",
        level: Level::Warning,
        reason: "A model cannot tell whether it may leave the parameter out.",
        of_tool: Some(parameters::unstated_default),
        of_set: None,
    },
    Rule {
        id: "too_many_parameters",
        level: Level::Warning,
        reason: "Each parameter is another chance of a wrong call.",
        of_tool: Some(parameters::too_many),
        of_set: None,
    },
    Rule {
        id: "write_switch",
        level: Level::Warning,
        reason: "Clients run a read-only tool without asking.",
        of_tool: Some(authority::write_switch),
        of_set: None,
    },
    Rule {
        id: "model_chosen_tenant",
        level: Level::Warning,
        reason: "A model can be talked into naming somebody else's.",
        of_tool: Some(authority::tenant),
        of_set: None,
    },
    Rule {
        id: "missing_hints",
        level: Level::Warning,
        reason: "Without hints, a client must treat a tool as destructive.",
        of_tool: Some(authority::missing_hints),
        of_set: Some(authority::no_hints_at_all),
    },
    Rule {
        id: "contrary_hints",
        level: Level::Warning,
        reason: "A model believes the name, and a client believes the hints.",
        of_tool: Some(authority::contrary_hints),
        of_set: None,
    },
    Rule {
        id: "unconfirmed_destructive",
        level: Level::Warning,
        reason: "One wrong call loses data.",
        of_tool: Some(authority::unconfirmed),
        of_set: None,
    },
    Rule {
        id: "duplicate_name",
        level: Level::Error,
        reason: "Only one of the tools can be called.",
        of_tool: Some(set::duplicate_name),
        of_set: None,
    },
    Rule {
        id: "near_duplicate",
        level: Level::Warning,
        reason: "A model picks between twins at random.",
        of_tool: Some(set::near_duplicate),
        of_set: None,
    },
    Rule {
        id: "no_prefixes",
        level: Level::Warning,
        reason: "In a long list, prefixes show which tools belong together.",
        of_tool: None,
        of_set: Some(set::no_prefixes),
    },
    Rule {
        id: "absent_tool",
        level: Level::Warning,
        reason: "A model calls the tool that it is told to, and fails.",
        of_tool: Some(set::absent_tool),
        of_set: None,
    },
    Rule {
        id: "refused_schema",
        level: Level::Error,
        reason: "One tool that an API refuses fails the whole request.",
        of_tool: Some(formats::refused),
        of_set: None,
    },
    Rule {
        id: "weakened_schema",
        level: Level::Warning,
        reason: "The API no longer holds the model to what is declared.",
        of_tool: Some(formats::weakened),
        of_set: Some(formats::too_many_tools),
    },
    Rule {
        id: "token_budget",
        level: Level::Warning,
        reason: "Every declaration is sent with every request.",
        of_tool: None,
        of_set: Some(set::token_budget),
    },
];
