//! What can only be known once every node exists: reachable types, tags, and endless references.

use super::Check;
use super::node::{Id, Node, ObjectRules, Tag, Types};
use super::shortcut::Shortcut;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    New,
    Open,
    Done,
}

pub(super) fn link(mut nodes: Vec<Node>) -> Result<Check, String> {
    let mut marks = vec![Mark::New; nodes.len()];
    for id in 0..nodes.len() {
        reach(&mut nodes, &mut marks, id)?;
    }
    let mut steps_per_byte = 32;
    for id in 0..nodes.len() {
        steps_per_byte += nodes[id].all_of.len();
        for index in 0..nodes[id].unions.len() {
            let branches = &nodes[id].unions[index].branches;
            let tag = find_tag(&nodes, branches);
            steps_per_byte += if tag.is_some() { 1 } else { branches.len() };
            nodes[id].unions[index].tag = tag;
        }
    }
    // A reference can lead back to the root, and then it stands below itself.
    let is_referred_to = nodes.iter().any(|node| node.all_of.contains(&super::ROOT));
    let finishes_deep = nodes
        .iter()
        .skip(usize::from(!is_referred_to))
        .any(super::finish::has_work);
    Ok(Check {
        nodes,
        steps_per_byte,
        finishes_deep,
    })
}

fn reach(nodes: &mut [Node], marks: &mut [Mark], id: Id) -> Result<(), String> {
    match marks[id] {
        Mark::Done => return Ok(()),
        Mark::Open => {
            return Err("a `$ref` leads back to itself without going into the value".into());
        }
        Mark::New => marks[id] = Mark::Open,
    }
    for next in nodes[id].in_place().collect::<Vec<_>>() {
        reach(nodes, marks, next)?;
    }
    let node = &nodes[id];
    let mut types = node
        .all_of
        .iter()
        .fold(node.types, |types, id| types & nodes[*id].reach);
    for union in &node.unions {
        types = types
            & union
                .branches
                .iter()
                .fold(Types::NONE, |types, id| types | nodes[*id].reach);
    }
    nodes[id].reach = if node.takes_null {
        types | Types::NULL
    } else {
        types
    };
    nodes[id].shortcut = Shortcut::of(&nodes[id]);
    marks[id] = Mark::Done;
    Ok(())
}

/// The object rules of a node, or of the node that it only refers to.
pub(super) fn object_rules(nodes: &[Node], id: Id) -> Option<&ObjectRules> {
    let node = &nodes[id];
    match (node.all_of.as_slice(), node.unions.as_slice()) {
        _ if node.object.is_some() => node.object.as_deref(),
        ([only], []) => object_rules(nodes, *only),
        ([], [union]) if union.branches.len() == 1 => object_rules(nodes, union.branches[0]),
        _ => None,
    }
}

fn find_tag(nodes: &[Node], branches: &[Id]) -> Option<Tag> {
    let objects: Vec<Id> = branches
        .iter()
        .copied()
        .filter(|id| nodes[*id].reach.meets(Types::OBJECT))
        .collect();
    let [first, _, ..] = objects[..] else {
        return None;
    };
    object_rules(nodes, first)?.required.iter().find_map(|key| {
        let mut values = Vec::new();
        for id in &objects {
            let rules = object_rules(nodes, *id).filter(|rules| rules.required.contains(key))?;
            let property = &nodes[rules.property(key)?];
            match property.choices.as_ref()?.all.as_slice() {
                [value] if !property.takes_null => {
                    values.push(value.as_str().filter(|value| !values.contains(value))?)
                }
                _ => return None,
            }
        }
        Some(Tag {
            key: key.clone(),
            values: values.into_iter().collect(),
            nodes: objects.clone(),
        })
    })
}
