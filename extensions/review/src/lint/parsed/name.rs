//! A tool's name as prefix, verb and subject, in any case convention.

use tool_runtime::Declaration;

use super::prose::{in_list, singular, split_words};

/// What a verb says that the tool does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::lint) enum Action {
    Get,
    List,
    Search,
    Create,
    Update,
    Delete,
    /// The verb could mean any kind of change.
    Write,
    Other,
}

const VERBS: &[(Action, &str)] = &[
    (
        Action::Get,
        "get read fetch retrieve show view describe inspect",
    ),
    (Action::List, "list enumerate"),
    (Action::Search, "search find query lookup look grep"),
    (Action::Create, "create add insert append register"),
    (Action::Update, "update edit set modify patch rename change"),
    (
        Action::Delete,
        "delete remove drop destroy purge erase wipe truncate",
    ),
    (Action::Write, "write manage save upsert"),
    (
        Action::Other,
        "accept analyse analyze apply approve archive ask assign attach book browse build buy \
         calculate call cancel capture check clear click clone close commit compare complete compute \
         confirm connect convert copy count deploy detect disable dismiss do download enable estimate \
         evaluate execute explain export extract fill filter fix fork format generate handle import \
         install invite load lock mark merge move navigate notify open parse pause pay perform ping \
         play post predict preview print process publish pull push put record refresh refund reject \
         render replace reply request reserve reset resolve restart restore resume revoke run scan \
         schedule select send share sign solve sort start stop store submit subscribe summarise \
         summarize sync take test toggle track transfer translate trigger upload validate verify wait watch",
    ),
];

impl Action {
    pub(in crate::lint) fn of(word: &str) -> Option<Self> {
        let found = VERBS.iter().find(|(_, verbs)| in_list(word, verbs));
        found.map(|(action, _)| *action)
    }

    /// Whether `word` is a verb that says if a tool reads or writes.
    pub(in crate::lint) fn is_read_or_write(word: &str) -> bool {
        Self::of(word).is_some_and(|action| action != Self::Other)
    }

    pub(in crate::lint) fn reads(self) -> bool {
        matches!(self, Self::Get | Self::List | Self::Search)
    }

    pub(in crate::lint) fn writes(self) -> bool {
        !self.reads() && self != Self::Other
    }
}

pub(in crate::lint) struct Name {
    pub(in crate::lint) words: Vec<String>,
    /// Where in `words` the verb is.
    pub(in crate::lint) verb: Option<usize>,
    pub(in crate::lint) action: Action,
    /// The other words, in the singular.
    pub(in crate::lint) subject: Vec<String>,
    /// Whether the name has a namespace, or shares with another tool a first word that is not its verb.
    pub(in crate::lint) prefixed: bool,
}

impl Name {
    pub(super) fn new(declaration: &Declaration, shared: impl Fn(&str) -> bool) -> Self {
        let name = declaration.name();
        let namespace = name.rfind(['.', '/', ':']).or_else(|| name.rfind("__"));
        let skip = namespace.map_or(0, |end| words(&name[..end]).len());
        let words = words(name);
        let verb = find_verb(&words, skip, declaration.description());
        let subject = (words.iter().enumerate())
            .filter(|(index, _)| Some(*index) != verb)
            .map(|(_, word)| singular(word));
        Self {
            verb,
            action: verb
                .and_then(|at| Action::of(&words[at]))
                .unwrap_or(Action::Other),
            subject: subject.collect(),
            prefixed: skip > 0
                || (verb != Some(0) && words.first().is_some_and(|word| shared(word))),
            words,
        }
    }

    pub(in crate::lint) fn verb(&self) -> &str {
        self.verb.map_or("", |at| &self.words[at])
    }

    /// The last word of the subject, which says what kind of thing it is.
    pub(in crate::lint) fn noun(&self) -> &str {
        self.subject.last().map_or("", String::as_str)
    }

    /// Whether it joins two verbs, as `get_or_create_user` does, so that neither tells the effect.
    pub(in crate::lint) fn is_compound(&self) -> bool {
        self.words.iter().any(|word| in_list(word, "or and"))
    }
}

// Many verbs are nouns too (`pull_request_read`, `check_update`), and no list has them all.
fn find_verb(words: &[String], skip: usize, description: &str) -> Option<usize> {
    let positions = || skip..words.len();
    let classified = |at: &usize| Action::is_read_or_write(&words[*at]);
    let opening = description.split_whitespace().next().unwrap_or_default();
    let opening = singular(&opening.to_lowercase());
    let opens = |at: &usize| words[*at] == opening;
    let known = |at: &usize| Action::of(&words[*at]).is_some();
    // `check_update` checks, unless its description opens with "Update".
    let first = positions().next().filter(|at| {
        classified(at)
            || (known(at)
                && (opens(at) || positions().len() == 2 && !positions().any(|at| opens(&at))))
    });
    first
        .or_else(|| positions().find(|at| opens(at) && known(at)))
        .or_else(|| positions().next().filter(opens))
        .or_else(|| positions().find(classified))
        .or_else(|| positions().find(known))
        .or_else(|| positions().find(opens))
}

/// The lower-case words of a name in snake, kebab, dotted, camel or Pascal case.
pub(in crate::lint) fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map(|before| letters[before]);
        let rest = &letters[index + 1..];
        // The `S` of `HTTPServer` starts a word; the `D` of `IDs` does not.
        let ends_acronym = rest.first().is_some_and(|next| next.is_lowercase())
            && (rest[0] != 's' || rest.get(1).is_some_and(|next| next.is_lowercase()));
        if letter.is_uppercase() && before.is_some_and(|it| !it.is_uppercase() || ends_acronym) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    split_words(&spaced).map(str::to_owned).collect()
}
