//! Works out what needs every node to exist: possible types, discriminators and reference cycles.

use super::node::{Id, Node, Shortcut, Tag, Types, object_rules};

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    Open,
    Done,
}

/// Gives the steps of validation to allow for each byte of input.
pub(super) fn link(nodes: &mut [Node]) -> Result<usize, String> {
    let mut marks = vec![Visit::New; nodes.len()];
    for id in 0..nodes.len() {
        narrow_types(nodes, &mut marks, id)?;
    }
    let mut steps_per_byte = 32;
    for id in 0..nodes.len() {
        steps_per_byte += nodes[id].all_of.len();
        steps_per_byte += (nodes[id].object.as_ref()).map_or(0, |rules| rules.dependencies.len());
        for index in 0..nodes[id].unions.len() {
            let branches = &nodes[id].unions[index].branches;
            let tag = find_tag(nodes, branches);
            steps_per_byte += if tag.is_some() { 1 } else { branches.len() };
            nodes[id].unions[index].tag = tag;
        }
    }
    Ok(steps_per_byte)
}

fn narrow_types(nodes: &mut [Node], marks: &mut [Visit], id: Id) -> Result<(), String> {
    match marks[id] {
        Visit::Done => return Ok(()),
        Visit::Open => {
            return Err("a `$ref` leads back to itself without going into the value".into());
        }
        Visit::New => marks[id] = Visit::Open,
    }
    for next in nodes[id].in_place_subschemas().collect::<Vec<_>>() {
        narrow_types(nodes, marks, next)?;
    }
    let node = &nodes[id];
    let mut types = node
        .all_of
        .iter()
        .fold(node.types, |types, id| types & nodes[*id].possible_types);
    for union in &node.unions {
        types = types
            & union
                .branches
                .iter()
                .fold(Types::NONE, |types, id| types | nodes[*id].possible_types);
    }
    nodes[id].possible_types = if node.takes_null {
        types | Types::NULL
    } else {
        types
    };
    nodes[id].shortcut = Shortcut::of(&nodes[id]);
    marks[id] = Visit::Done;
    Ok(())
}

fn find_tag(nodes: &[Node], branches: &[Id]) -> Option<Tag> {
    let objects: Vec<Id> = branches
        .iter()
        .copied()
        .filter(|id| nodes[*id].possible_types.intersects(Types::OBJECT))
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
