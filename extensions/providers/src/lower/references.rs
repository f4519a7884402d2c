//! `$ref`: inlined where that ends, and otherwise kept, refused or cut.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::unions::{absorb, merge_all_of};
use super::walk::{Node, children, into_node, list, say, take, visit};
use super::{Lowering, Unfit};
use crate::LossKind;
use crate::names::{Alphabet, Names};

/// Inlining can grow a schema exponentially, so it stops after this many copies, or this deep.
const MOST_COPIES: usize = 500;
const DEEPEST: usize = 32;
/// How many levels of a recursive type are spelt out where references are refused.
const LEVELS: usize = 2;

/// Inlines every reference that does not lead back to itself. The rest stand alone, and point into `$defs`.
pub(super) fn inline(tool: &mut Lowering) -> Result<(), Unfit> {
    let source = tool.schema.clone();
    let mut inliner = Inliner::new(&source)?;
    let mut root = body(&source);
    // The root must be an object itself, even when its type is recursive.
    let mut seen = BTreeSet::new();
    while let Some(Value::String(pointer)) = take(&mut root, "$ref") {
        if let Some(target) = inliner
            .targets
            .get(&pointer)
            .filter(|_| seen.insert(pointer.clone()))
        {
            absorb(&mut root, target.clone());
        }
    }
    inliner.expand(&mut root, 0);
    let (mut definitions, mut next) = (Node::new(), 0);
    while let Some(pointer) = inliner.kept.get(next).cloned() {
        let mut definition = inliner.targets[&pointer].clone();
        inliner.expand(&mut definition, 0);
        definitions.insert(inliner.name(&pointer), definition.into());
        next += 1;
    }
    if !definitions.is_empty() {
        root.insert("$defs".into(), definitions.into());
    }
    tool.schema = root.into();
    tool.each(|_, node, _| {
        merge_all_of(node);
        Ok(())
    })
}

/// For a dialect with no references at all.
pub(super) fn refuse(tool: &mut Lowering) -> Result<(), Unfit> {
    tool.each(|_, node, path| match node.contains_key("$ref") {
        true => Err(Unfit::new(path, "its type is recursive")),
        false => Ok(()),
    })
}

/// Spells a recursive type out a few levels deep, and leaves what is below them open.
pub(super) fn unroll(tool: &mut Lowering) -> Result<(), Unfit> {
    let mut root = into_node(tool.schema.take());
    if let Some(definitions) = take(&mut root, "$defs") {
        let mut unroller = Unroller {
            tool,
            definitions,
            open: Vec::new(),
            copies: 0,
        };
        unroller.unroll(&mut root, "");
    }
    tool.schema = root.into();
    Ok(())
}

fn body(schema: &Value) -> Node {
    let mut node = into_node(schema.clone());
    node.retain(|key, _| key != "$defs" && key != "definitions");
    node
}

fn pointers(node: &Node) -> Vec<String> {
    let mut found = Vec::new();
    visit(&mut node.clone().into(), &mut |node, _| {
        found.extend(node.get("$ref").and_then(Value::as_str).map(str::to_owned));
    });
    found
}

/// Follows a pointer written as a URI fragment, with its `%xx` escapes.
fn resolve<'a>(source: &'a Value, pointer: &str) -> Option<&'a Value> {
    let mut pieces = pointer.strip_prefix('#')?.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (hex, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(hex, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    source.pointer(str::from_utf8(&bytes).ok()?)
}

struct Inliner {
    targets: BTreeMap<String, Node>,
    recursive: BTreeSet<String>,
    kept: Vec<String>,
    names: Names,
    copies: usize,
}

impl Inliner {
    fn new(source: &Value) -> Result<Self, Unfit> {
        let (mut targets, mut edges) = (BTreeMap::new(), BTreeMap::new());
        let mut waiting = pointers(&body(source));
        while let Some(pointer) = waiting.pop() {
            if targets.contains_key(&pointer) {
                continue;
            }
            let missing = || {
                Unfit::new(
                    "",
                    format!("the reference {pointer:?} points to nothing in its schema"),
                )
            };
            let target = body(resolve(source, &pointer).ok_or_else(missing)?);
            let next = pointers(&target);
            waiting.extend(next.clone());
            edges.insert(pointer.clone(), next);
            targets.insert(pointer, target);
        }
        let leads_back = |start: &&String| {
            let (mut seen, mut waiting) = (BTreeSet::new(), vec![*start]);
            while let Some(pointer) = waiting.pop() {
                waiting.extend(edges[pointer].iter().filter(|next| seen.insert(*next)));
            }
            seen.contains(start)
        };
        let recursive = targets.keys().filter(leads_back).cloned().collect();
        let alphabet = Alphabet {
            punctuation: "",
            digit_first: true,
        };
        let names = Names::new(targets.keys().map(|pointer| short(pointer)), alphabet);
        Ok(Self {
            targets,
            recursive,
            kept: Vec::new(),
            names,
            copies: 0,
        })
    }

    fn name(&self, pointer: &str) -> String {
        self.names.sent(short(pointer)).to_owned()
    }

    fn expand(&mut self, node: &mut Node, depth: usize) {
        node.retain(|key, _| key != "$defs" && key != "definitions");
        for (_, child) in children(node, "") {
            if let Value::Object(child) = child {
                self.expand(child, depth + 1);
            }
        }
        let Some(Value::String(pointer)) = take(node, "$ref") else {
            return;
        };
        let Some(mut target) = self.targets.get(&pointer).cloned() else {
            return;
        };
        if self.recursive.contains(&pointer) || self.copies >= MOST_COPIES || depth >= DEEPEST {
            let alone = json!({"$ref": format!("#/$defs/{}", self.name(&pointer))});
            target = into_node(if node.is_empty() {
                alone
            } else {
                json!({"anyOf": [alone]})
            });
            if !self.kept.contains(&pointer) {
                self.kept.push(pointer);
            }
        } else {
            self.copies += 1;
            self.expand(&mut target, depth + 1);
        }
        absorb(node, target);
    }
}

fn short(pointer: &str) -> &str {
    pointer
        .strip_prefix("#/$defs/")
        .filter(|name| !name.is_empty())
        .unwrap_or(pointer)
}

struct Unroller<'a> {
    tool: &'a mut Lowering,
    definitions: Value,
    /// The definitions being spelt out, each with the path where it starts.
    open: Vec<(String, String)>,
    copies: usize,
}

impl Unroller<'_> {
    fn unroll(&mut self, node: &mut Node, path: &str) {
        // The wrapper that kept a reference apart from its description is no longer needed.
        if let [only] = list(node.get("anyOf"))
            && let Some(pointer) = only.get("$ref").cloned()
        {
            take(node, "anyOf");
            node.insert("$ref".into(), pointer);
        }
        for (path, child) in children(node, path) {
            if let Value::Object(child) = child {
                self.unroll(child, &path);
            }
        }
        let Some(Value::String(pointer)) = take(node, "$ref") else {
            return;
        };
        let definition = &self.definitions[short(&pointer)];
        let above: Vec<_> = self
            .open
            .iter()
            .filter(|(open, _)| *open == pointer)
            .collect();
        if above.len() < LEVELS && self.open.len() < DEEPEST && self.copies < MOST_COPIES {
            let mut copy = into_node(definition.clone());
            self.copies += 1;
            self.open.push((pointer, path.to_owned()));
            self.unroll(&mut copy, path);
            self.open.pop();
            absorb(node, copy);
            return;
        }
        let branches = definition
            .get("anyOf")
            .map_or(std::slice::from_ref(definition), |all| list(Some(all)));
        if let Some(kind) = branches.first().and_then(|first| first.get("type"))
            && branches.iter().all(|branch| branch["type"] == *kind)
        {
            node.insert("type".into(), kind.clone());
        }
        match above.first() {
            Some((_, start)) => say(node, &format!("Has the same shape as {start}.")),
            None => say(node, &format!("A {}.", short(&pointer))),
        }
        self.tool
            .lose(path, LossKind::Loosened, "a recursive type is cut off here");
    }
}
