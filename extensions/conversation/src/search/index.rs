//! Ranks tools by BM25F: BM25 with a weight for each field.
//!
//! The small BM25 crates have one field, and a search engine is a lot to compile for a few
//! thousand short texts, so only the stemmer comes from a crate.

use std::collections::{BTreeSet, HashMap};

use tool_runtime::Declaration;
use tool_schema::raw::{members, strings, subschemas};

use super::terms::{Kind, Terms};

/// How soon more occurrences of a term stop counting.
const K1: f32 = 1.2;
/// How much a long field is discounted.
const B: f32 = 0.5;
/// The weights of the name, the description, the parameters' names, their descriptions, and enum values.
const WEIGHTS: [f32; 5] = [3.0, 2.0, 1.0, 1.0, 1.0];
/// The keywords whose schemas are indexed. Their order decides the bigrams, and so the ranking.
const INDEXED: &[&str] = &[
    "properties",
    "$defs",
    "anyOf",
    "oneOf",
    "allOf",
    "prefixItems",
    "items",
    "additionalProperties",
];

/// For each term, the tools that have it and what it scores there.
type Postings = HashMap<String, Vec<(usize, f32)>>;

pub(super) struct Index {
    declarations: Vec<Declaration>,
    postings: [Postings; 3],
    names: HashMap<String, usize>,
}

impl Index {
    pub(super) fn new(declarations: Vec<Declaration>) -> Self {
        let tools: Vec<_> = declarations
            .iter()
            .map(|declaration| fields(declaration).map(|text| Terms::new(&text)))
            .collect();
        let names = declarations
            .iter()
            .map(|declaration| declaration.name().to_owned())
            .zip(0..)
            .collect();
        Self {
            postings: Kind::ALL.map(|kind| postings(&tools, kind)),
            names,
            declarations,
        }
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    /// The tools that match, the best first.
    pub(super) fn search(&self, query: &str) -> impl Iterator<Item = &Declaration> {
        let (terms, mut scores) = (Terms::new(query), vec![0.0_f32; self.names.len()]);
        for (kind, postings) in Kind::ALL.into_iter().zip(&self.postings) {
            // The terms are sorted, since a sum of floats depends on order and a ranking must repeat.
            let mut distinct = BTreeSet::new();
            terms.for_each(kind, |term| distinct.extend([term.to_owned()]));
            for (tool, score) in distinct
                .iter()
                .filter_map(|term| postings.get(term))
                .flatten()
            {
                scores[*tool] += score;
            }
        }
        if let Some(tool) = self.names.get(query.trim()) {
            scores[*tool] = f32::INFINITY;
        }
        let mut ranked: Vec<_> = (0..scores.len())
            .filter(|tool| scores[*tool] > 0.0)
            .collect();
        ranked.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
        ranked.into_iter().map(|tool| &self.declarations[tool])
    }
}

fn postings(tools: &[[Terms; 5]], kind: Kind) -> Postings {
    let length = |terms: &Terms| {
        let mut count = 0.0;
        terms.for_each(kind, |_| count += 1.0);
        count
    };
    let lengths: Vec<[f32; 5]> = tools
        .iter()
        .map(|fields| fields.each_ref().map(length))
        .collect();
    let count = tools.len() as f32;
    let average: [f32; 5] = std::array::from_fn(|field| {
        (lengths.iter().map(|lengths| lengths[field]).sum::<f32>() / count).max(1.0)
    });

    let mut postings = Postings::new();
    for (tool, fields) in tools.iter().enumerate() {
        for (field, terms) in fields.iter().enumerate() {
            let weight = WEIGHTS[field] / (1.0 - B + B * lengths[tool][field] / average[field]);
            terms.for_each(kind, |term| match postings.get_mut(term) {
                Some(list) => match list.last_mut() {
                    Some((last, frequency)) if *last == tool => *frequency += weight,
                    _ => list.push((tool, weight)),
                },
                None => drop(postings.insert(term.to_owned(), vec![(tool, weight)])),
            });
        }
    }
    for list in postings.values_mut() {
        let matching = list.len() as f32;
        let idf = (1.0 + (count - matching + 0.5) / (matching + 0.5)).ln();
        for (_, score) in list {
            *score = kind.weight() * idf * *score * (K1 + 1.0) / (*score + K1);
        }
    }
    postings
}

fn fields(declaration: &Declaration) -> [String; 5] {
    let about = [
        declaration.title().unwrap_or_default(),
        declaration.description(),
    ]
    .into_iter()
    .chain(declaration.tags());
    let (mut names, mut descriptions, mut values) = (Vec::new(), Vec::new(), Vec::new());
    let mut pending = vec![declaration.input_schema()];
    while let Some(schema) = pending.pop() {
        descriptions.extend(schema["description"].as_str());
        values.extend(strings(schema.get("enum")).chain(schema["const"].as_str()));
        names.extend(members(schema.get("properties")).map(|(name, _)| name.as_str()));
        let children = schema.as_object().map(subschemas).unwrap_or_default();
        for indexed in INDEXED {
            let under = children.iter().filter(|(keyword, ..)| keyword == indexed);
            pending.extend(under.map(|(.., child)| *child));
        }
    }
    [
        declaration.name().to_owned(),
        about.collect::<Vec<_>>().join(" "),
        names.join(" "),
        descriptions.join(" "),
        values.join(" "),
    ]
}
