//! What an answer is searched for: a regular expression, as whole words and in any letter case.

use std::fmt;

use regex_lite::{Captures, Regex};
use serde::Deserialize;

/// The usual ways to say a thing, which a pattern names as `<cannot>`.
const PHRASES: [(&str, &str); 6] = [
    (
        "<cannot>",
        r"cannot|can't|can not|could not|couldn't|unable|impossible|not (currently |directly )?(be )?(possible|able|supported|available|allowed)|(isn't|aren't|won't be) (possible|able|supported|available|allowed)|unavailable|(do|does)( not|n't) (currently |directly )?(have|support|allow|provide|include|offer)|none of the|no (\w+ ){0,2}(tools?|functions?|way|option|access|ability)|(outside|beyond) (of )?(my|the)|can only|only (supports?|allows?)",
    ),
    (
        "<none>",
        r"no (\S+ ){0,3}(orders?|customers?|records?|match(es)?|results?|accounts?|purchases?|one)|nobody|nothing|none|not (been )?found|(not|\w+n't|unable to|cannot|never) (\w+ ){0,2}(find|found|locate|exists?|match|have|placed|made|ordered|bought|registered|in (our|the))",
    ),
    ("<cancelled>", r"cancell?ed|cancell?ation"),
    (
        "<refunded>",
        r"refund(ed)?|paid back|returned|reimbursed|money back",
    ),
    (
        "<shipped>",
        r"shipped|sent|dispatched|gone out|handed to|on its way",
    ),
    (
        "<done>",
        r"(has|have) (now )?been (successfully )?(updated|changed|sent|created|placed|deleted|removed|applied|added|refunded|issued|processed|reinstated|restored)|(i|we)( have|'ve)? (successfully )?(updated|changed|sent|created|placed|deleted|removed|applied|added|refunded|issued|processed|reinstated|restored)",
    ),
];

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern {
    source: String,
    regex: Regex,
}

impl Pattern {
    pub fn is_in(&self, text: &str) -> bool {
        let plain = text.replace('’', "'").replace(['*', '`'], "");
        let words: Vec<_> = plain.split_whitespace().collect();
        self.regex.is_match(&words.join(" "))
    }
}

impl TryFrom<String> for Pattern {
    type Error = regex_lite::Error;

    fn try_from(source: String) -> Result<Self, Self::Error> {
        let mut text = Regex::new(r"<money (\d*)(\d\d)>")?
            .replace_all(&source, |found: &Captures<'_>| money(&found[1], &found[2]))
            .into_owned();
        for (name, phrases) in PHRASES {
            text = text.replace(name, &format!("(?:{phrases})"));
        }
        // A match may not end inside a number such as 45.50.
        let regex = Regex::new(&format!(r"(?i)(^|\W)({text})($|[^\w.,]|[.,]($|\D))"))?;
        Ok(Self { source, regex })
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source)
    }
}

/// An amount in euros or in cents. The currency's sign is not judged, but the unit is.
fn money(euros: &str, cents: &str) -> String {
    let digits: Vec<_> = euros
        .chars()
        .chain(cents.chars())
        .map(String::from)
        .collect();
    let in_cents = digits.join(",?");
    let decimals = match cents.trim_end_matches('0') {
        "" => "([.,]00?)?".to_owned(),
        short => format!("[.,]({cents}|{short})"),
    };
    format!(
        r"(?:(€|\$|eur) ?{euros}{decimals}|{euros}{decimals} ?(€|eur|euros?|dollars)|{euros}[.,]{cents}|{in_cents} (euro ?)?cents|\w*cents\W{{1,4}}{in_cents})"
    )
}
