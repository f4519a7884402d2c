//! Inlines `$ref`. A recursive reference is kept, refused, or unrolled to a fixed depth.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tool_schema::raw::{list, resolve};

use super::unions::{merge, merge_all_of};
use super::walk::{Node, add_sentence, children, into_node, take, visit};
use super::{Lowering, Unsupported};
use crate::loss::LossKind;
use crate::names::{Charset, Names};

/// Inlining can grow a schema exponentially, so it stops after this many copies, or this deep.
const MAX_COPIES: usize = 500;
const MAX_DEPTH: usize = 32;
/// How many levels of a recursive type are unrolled where references are refused.
const UNROLL_DEPTH: usize = 2;

/// Inlines every reference that is not recursive. The rest point into `$defs`, with no other keyword.
pub(super) fn inline(tool: &mut Lowering) -> Result<(), Unsupported> {
    let source = tool.schema.clone();
    let mut inliner = Inliner::new(&source)?;
    let mut root = without_defs(&source);
    // The root must be an object itself, even when its type is recursive.
    let mut seen = BTreeSet::new();
    while let Some(Value::String(pointer)) = take(&mut root, "$ref") {
        if let Some(target) = inliner.targets.get(&pointer)
            && seen.insert(pointer)
        {
            merge(&mut root, target.clone());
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
    visit(&mut tool.schema, &mut |node, _| merge_all_of(node));
    Ok(())
}

/// Refuses the references that are left, for a dialect that has none.
pub(super) fn refuse_recursive(tool: &mut Lowering) -> Result<(), Unsupported> {
    tool.try_visit(|_, node, path| match node.contains_key("$ref") {
        true => Err(Unsupported::new(path, "its type is recursive")),
        false => Ok(()),
    })
}

/// Expands a recursive type a few levels deep, and leaves what is below them open.
pub(super) fn unroll(tool: &mut Lowering) -> Result<(), Unsupported> {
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

fn without_defs(schema: &Value) -> Node {
    let mut node = into_node(schema.clone());
    node.retain(|key, _| key != "$defs" && key != "definitions");
    node
}

fn references(node: &Node) -> Vec<String> {
    let mut found = Vec::new();
    visit(&mut node.clone().into(), &mut |node, _| {
        found.extend(node.get("$ref").and_then(Value::as_str).map(str::to_owned));
    });
    found
}

struct Inliner {
    targets: BTreeMap<String, Node>,
    recursive: BTreeSet<String>,
    kept: Vec<String>,
    names: Names,
    copies: usize,
}

impl Inliner {
    fn new(source: &Value) -> Result<Self, Unsupported> {
        let (mut targets, mut edges) = (BTreeMap::new(), BTreeMap::new());
        let mut pending = references(&without_defs(source));
        while let Some(pointer) = pending.pop() {
            if targets.contains_key(&pointer) {
                continue;
            }
            let Some(target) = resolve(source, &pointer).map(without_defs) else {
                let reason = format!("the reference {pointer:?} points to nothing in its schema");
                return Err(Unsupported::new("", reason));
            };
            let next = references(&target);
            pending.extend(next.clone());
            edges.insert(pointer.clone(), next);
            targets.insert(pointer, target);
        }
        let is_recursive = |start: &&String| {
            let (mut seen, mut pending) = (BTreeSet::new(), vec![*start]);
            while let Some(pointer) = pending.pop() {
                pending.extend(edges[pointer].iter().filter(|next| seen.insert(*next)));
            }
            seen.contains(start)
        };
        let recursive = targets.keys().filter(is_recursive).cloned().collect();
        let charset = Charset {
            punctuation: "",
            digit_first: true,
        };
        let names = Names::new(targets.keys().map(|pointer| def_name(pointer)), charset);
        Ok(Self {
            targets,
            recursive,
            kept: Vec::new(),
            names,
            copies: 0,
        })
    }

    fn name(&self, pointer: &str) -> String {
        self.names.wire_name(def_name(pointer)).to_owned()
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
        if self.recursive.contains(&pointer) || self.copies >= MAX_COPIES || depth >= MAX_DEPTH {
            let bare = json!({"$ref": format!("#/$defs/{}", self.name(&pointer))});
            target = into_node(if node.is_empty() {
                bare
            } else {
                json!({"anyOf": [bare]})
            });
            if !self.kept.contains(&pointer) {
                self.kept.push(pointer);
            }
        } else {
            self.copies += 1;
            self.expand(&mut target, depth + 1);
        }
        merge(node, target);
    }
}

fn def_name(pointer: &str) -> &str {
    pointer
        .strip_prefix("#/$defs/")
        .filter(|name| !name.is_empty())
        .unwrap_or(pointer)
}

struct Unroller<'a> {
    tool: &'a mut Lowering,
    definitions: Value,
    /// The definitions being expanded, each with the path where it starts.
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
        let definition = &self.definitions[def_name(&pointer)];
        let above: Vec<_> = self
            .open
            .iter()
            .filter(|(open, _)| *open == pointer)
            .collect();
        if above.len() < UNROLL_DEPTH && self.open.len() < MAX_DEPTH && self.copies < MAX_COPIES {
            let mut copy = into_node(definition.clone());
            self.copies += 1;
            self.open.push((pointer, path.to_owned()));
            self.unroll(&mut copy, path);
            self.open.pop();
            merge(node, copy);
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
            Some((_, start)) => add_sentence(node, &format!("Has the same shape as {start}.")),
            None => add_sentence(node, &format!("A {}.", def_name(&pointer))),
        }
        self.tool
            .add_loss(path, LossKind::Loosened, "a recursive type is cut off here");
    }
}
