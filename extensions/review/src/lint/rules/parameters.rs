//! Rules about parameters' names, descriptions and types.

use std::collections::BTreeSet;

use crate::lint::parsed::{Action, Parameter, Prose, Tool, ToolSet, identifiers, in_list};
use crate::lint::rule::{Diagnostic, backticked, diagnostic};

const MAX_PARAMETERS: usize = 7;

fn paths<'a>(found: impl Iterator<Item = &'a Parameter<'a>>) -> Option<String> {
    backticked(found.map(|parameter| &parameter.path))
}

pub(super) fn undescribed(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    let is_described = |it: &Parameter<'_>| !it.description.is_empty();
    let all = tool.parameters.iter();
    let all: BTreeSet<_> = all.map(|it| (it.path.as_str(), is_described(it))).collect();
    // An object needs no description if all its fields have one.
    let by_fields = |outer: &Parameter<'_>| {
        let start = format!("{}.", outer.path);
        let mut fields = starting_with(&all, &start).peekable();
        fields.peek().is_some() && fields.all(|(_, described)| described)
    };
    let lines = docstring_lines(tool);
    let undescribed = tool.top_level().filter(|it| {
        it.description.is_empty()
            && !it.has("const")
            && !by_fields(it)
            && !starting_with(&lines, it.name).any(is_docstring_entry)
    });
    Some(diagnostic(
        format!("no description for {}", paths(undescribed)?),
        "Say what the value means, its format, and where a model gets it.",
    ))
}

/// The rest of each text that starts with `start`, and its flag.
fn starting_with<'a>(
    texts: &'a BTreeSet<(&'a str, bool)>,
    start: &'a str,
) -> impl Iterator<Item = (&'a str, bool)> {
    let from = texts.range((start, false)..);
    from.map_while(move |(text, flag)| Some((text.strip_prefix(start)?, *flag)))
}

/// Python and JavaScript often describe parameters in the tool's text: `city (str): ..`, `:param city: ..`.
/// This gives each line from where such a name would start, and whether a tag comes before it.
fn docstring_lines<'a>(tool: &Tool<'a>) -> BTreeSet<(&'a str, bool)> {
    let lines = tool.declaration.description().lines().map(|line| {
        let line = line.trim_start_matches([' ', '\t', '-', '*', '`']);
        let tagged = [":param ", "@param "]
            .iter()
            .find_map(|tag| line.strip_prefix(tag));
        (tagged.unwrap_or(line), tagged.is_some())
    });
    lines.collect()
}

/// Whether what follows a parameter's name on its line describes it.
fn is_docstring_entry((rest, tagged): (&str, bool)) -> bool {
    let text = rest.trim_start_matches([' ', '`', '*']);
    let follows = text.starts_with([':', '(', '-']) || (tagged && rest.starts_with(' '));
    follows && text.chars().any(char::is_alphabetic)
}

pub(super) fn vague(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    let other_id = tool.top_level().any(|it| it.key.ends_with("_id"));
    let unnamed = tool
        .name
        .subject
        .iter()
        .all(|word| in_list(word, "by id data info it thing"));
    let vague = tool.top_level().filter(|it| {
        let stem = it
            .key
            .trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '_');
        let scalar = !it.has_type("array") && !it.has_type("object");
        in_list(stem, "arg param thing stuff obj str val var tmp foo flag opt")
            || (scalar && in_list(stem, "data input info args params options payload"))
            // Single letters are the right names for numbers in a formula.
            || (it.key.len() == 1 && it.is_free_text())
            || (it.key == "id" && (other_id || unnamed))
    });
    Some(diagnostic(
        format!("the name does not say what goes in {}", paths(vague)?),
        "Name it for what it holds, as in `order_id` or `search_text`.",
    ))
}

pub(super) fn instruction(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    const INSTRUCTION_CUES: &str = "what to do|what you want|what should be done|natural language|plain english|\
        plain language|free text|free form";
    // Prose is the right input for another model, or for a person.
    const RECIPIENTS: &str = "agent*|subagent*|model|llm|assistant|ai|courier|driver|human|person";
    if tool.prose.has_any(RECIPIENTS) {
        return None;
    }
    let found = tool.top_level().filter(|it| {
        let named = it.is_named("instruction instructions");
        let might_be = it.is_named("action operation command request task input prompt text");
        it.is_free_text()
            && ((named && it.required)
                || ((named || might_be) && it.prose.has_any(INSTRUCTION_CUES)))
            && tool.name.action != Action::Search
            && !it.prose.has_any(RECIPIENTS)
    });
    Some(diagnostic(
        format!("{} takes an instruction in free text", paths(found)?),
        "Replace it with an enum of actions and typed parameters, or with one tool for each action.",
    ))
}

pub(super) fn choices(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    let found = tool
        .parameters
        .iter()
        .filter(|it| it.is_free_text() && lists_choices(it));
    Some(diagnostic(
        format!("the choices for {} are only in prose", paths(found)?),
        "Declare them as an `enum`; in Rust, make the parameter's type an enum.",
    ))
}

fn lists_choices(parameter: &Parameter<'_>) -> bool {
    const OPEN_CUES: &str = "e g|eg|such as|example*|like|etc|including|comma separated|format|syntax|\
        required|exactly one|least one|mutually|other|any";
    const CLOSED_CUES: &str = "options are|valid values|allowed values|possible values|valid options|\
        accepted values|supported values|choices";
    let (text, prose) = (parameter.description, &parameter.prose);
    if prose.has_any(OPEN_CUES) {
        return false;
    }
    // A list of choices is a run of single words, as in "One of low, medium or high" and "Order: 'asc' or 'desc'".
    let normalized = text.to_lowercase().replace(['"', '`'], "'");
    let has_list_after = |cue: &str, quoted: bool| {
        normalized.split(cue).skip(1).any(|rest| {
            let list = rest.split(['.', ';', '\n', ')']).next().unwrap_or_default();
            let list = list
                .trim_start_matches(':')
                .replace(", or ", ",")
                .replace(" or ", ",");
            let items: Vec<_> = list.split([',', '|']).map(str::trim).collect();
            items.len() >= if quoted && !list.contains('\'') { 3 } else { 2 }
                && items
                    .iter()
                    .all(|item| !item.is_empty() && !item.contains(' '))
        })
    };
    prose.has_any(CLOSED_CUES)
        || ["one of", "either", "must be", "can be"]
            .iter()
            .any(|cue| has_list_after(cue, false))
        || has_list_after(": ", true)
        || (normalized.contains("' or '") || normalized.contains("', or '"))
            && prose.words.len() <= 10
}

pub(super) fn unstated_default(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    const CUES: &str = "default*|omit*|if not|when not|unless|otherwise|absent|unset|left out|leave|required|without";
    // On an update, what is left out stays as it is.
    if matches!(tool.name.action, Action::Update | Action::Write) {
        return None;
    }
    let in_description: BTreeSet<_> = (tool.declaration.description().split(['.', '\n']))
        .filter(|sentence| Prose::new(sentence).has_any(CUES))
        .flat_map(|sentence| identifiers(sentence).map(|(_, word)| word))
        .collect();
    // A filter that is left out filters nothing, and a switch is off. A setting has some value.
    let is_setting = |it: &Parameter<'_>| {
        let last = it.key.rsplit('_').next().unwrap_or_default();
        ((it.has_type("integer") || it.has_type("number"))
            && (it.is_page_size() && !it.key.starts_with("max_")
                || it.is_named("max_results max_items")
                || it.key.starts_with("timeout")))
            || (it.has("enum")
                && (it.is_named("sort sort_by order_by order sort_order")
                    || in_list(last, "format mode method unit units")))
            || (it.has_type("boolean") && it.prose.has_any("whether") && !it.prose.has_any("only"))
    };
    let found = tool.top_level().filter(|it| {
        !it.required
            && !it.has("default")
            && is_setting(it)
            && it.prose.lacks(CUES)
            && !in_description.contains(it.name)
    });
    let found = paths(found)?;
    Some(diagnostic(
        format!("nothing says what is used when a call leaves out {found}"),
        "Give the value as the schema's `default` and in the description; in Rust, `#[arg(default = ..)]` does both.",
    ))
}

pub(super) fn too_many(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    let shapes_result = |it: &Parameter<'_>| {
        tool.reads()
            && !it.required
            && it.is_named("fields format sort sort_by order order_by direction")
    };
    let count = tool
        .top_level()
        .filter(|it| !it.is_paging() && !shapes_result(it))
        .count();
    (count > MAX_PARAMETERS).then(|| {
        diagnostic(
            format!("it has {count} parameters, apart from any that page or shape the result"),
            format!("Keep to {MAX_PARAMETERS}: split the tool by task, or drop what the application can supply."),
        )
    })
}
