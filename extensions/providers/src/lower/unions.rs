//! Unions and intersections, brought to the one form that every API reads: a nested `anyOf`.

use serde_json::{Value, json};

use super::walk::{Node, into_node, list, properties, requires, say, take};
use super::{Lowering, Unfit, keywords, mark, tidy};
use crate::LossKind;

/// Merges `other` into `node`. A rule that both have, and that differs, is left in `allOf`.
pub(super) fn absorb(node: &mut Node, other: Node) {
    let mut clashes = Node::new();
    for (key, value) in other {
        match (key.as_str(), node.get_mut(&key), value) {
            (_, None, value) => drop(node.insert(key, value)),
            (_, Some(own), value) if *own == value => {}
            ("description", _, Value::String(text)) => say(node, &text),
            (key, ..) if keywords::is_annotation(key) => {}
            ("required" | "allOf", Some(Value::Array(own)), Value::Array(more)) => {
                more.into_iter().for_each(|one| add(own, one));
            }
            ("properties", Some(Value::Object(own)), Value::Object(more)) => {
                for (name, schema) in more {
                    if let Value::Object(own) = own.entry(name).or_insert(json!({})) {
                        absorb(own, into_node(schema));
                    }
                }
            }
            (_, _, value) => drop(clashes.insert(key, value)),
        }
    }
    if !clashes.is_empty()
        && let Value::Array(all) = node.entry("allOf").or_insert(json!([]))
    {
        all.push(clashes.into());
    }
}

pub(super) fn merge_all_of(node: &mut Node) {
    let Some(Value::Array(parts)) = take(node, "allOf") else {
        return;
    };
    for part in parts {
        let mut part = into_node(part);
        if part.contains_key("$ref") {
            part = into_node(json!({"anyOf": [part]}));
        }
        merge_all_of(&mut part);
        absorb(node, part);
    }
}

/// Makes the root one object. The branches of a union there pool their properties.
pub(super) fn root(tool: &mut Lowering) -> Result<(), Unfit> {
    let mut root = into_node(tool.schema.take());
    let definitions = json!({"$defs": root.get("$defs")});
    for (key, how_many) in [("anyOf", "at least"), ("oneOf", "exactly")] {
        let Some(Value::Array(branches)) = take(&mut root, key) else {
            continue;
        };
        let mut forms = Vec::new();
        let mut waiting: Vec<_> = branches.iter().rev().collect();
        let mut seen = Vec::new();
        while let Some(branch) = waiting.pop() {
            if seen.contains(&branch) {
                continue;
            }
            seen.push(branch);
            waiting.extend(super::target(&definitions, branch));
            waiting.extend(
                ["anyOf", "oneOf"]
                    .iter()
                    .flat_map(|key| list(branch.get(key)))
                    .rev(),
            );
            forms.extend(
                branch.as_object().filter(|form| {
                    form.contains_key("properties") || form.contains_key("required")
                }),
            );
        }
        pool(&mut root, &forms);
        let forms: Vec<_> = forms.into_iter().map(describe).collect();
        if !forms.is_empty() {
            say(
                &mut root,
                &format!(
                    "The arguments take {how_many} one of these forms: {}.",
                    forms.join("; ")
                ),
            );
        }
        tool.lose(
            "",
            LossKind::Described,
            format!("{key} at the root is merged into one object"),
        );
    }
    keywords::keep_in(tool, &mut root, "", |key, _| {
        !matches!(
            key,
            "allOf" | "not" | "enum" | "const" | "if" | "then" | "else"
        )
    });
    tool.schema = root.into();
    tidy::object_root(tool)
}

fn pool(root: &mut Node, forms: &[&Node]) {
    let (mut pooled, mut required) = (Node::new(), Vec::new());
    for (name, schema) in forms.iter().flat_map(|form| properties(form)) {
        if let Value::Array(options) = pooled.entry(name).or_insert(json!([])) {
            add(options, schema.clone());
        }
        if forms.iter().all(|form| requires(form, name)) {
            add(&mut required, name.as_str().into());
        }
    }
    // The root's own schema for a property already covers every branch.
    pooled.retain(|name, _| !properties(root).any(|(own, _)| own == name));
    for options in pooled.values_mut() {
        *options = match list(Some(options)) {
            [only] => only.clone(),
            several => json!({"anyOf": several}),
        };
    }
    absorb(
        root,
        into_node(json!({"properties": pooled, "required": required})),
    );
}

fn describe(form: &Node) -> String {
    let optional = properties(form)
        .map(|(name, _)| name.as_str())
        .filter(|name| !requires(form, name));
    let required = list(form.get("required"))
        .iter()
        .filter_map(Value::as_str)
        .map(|name| {
            let schema = form
                .get("properties")
                .map_or(&Value::Null, |all| &all[name]);
            match schema
                .get("const")
                .map_or(list(schema.get("enum")), std::slice::from_ref)
            {
                [tag] => format!("{name} = {tag}"),
                _ => name.to_owned(),
            }
        });
    let names: Vec<_> = required
        .chain(optional.map(|name| format!("optionally {name}")))
        .collect();
    format!("({})", names.join(", "))
}

/// Every schema has one type, or is an `anyOf` with no rule beside it. `const` becomes `enum`.
pub(super) fn any_of(tool: &mut Lowering) -> Result<(), Unfit> {
    tool.each(|tool, node, path| {
        if let Some(value) = take(node, "const") {
            node.insert("enum".into(), json!([value]));
        }
        if !node.contains_key("anyOf")
            && let Some(branches) = take(node, "oneOf")
        {
            node.insert("anyOf".into(), branches);
            tool.lose(path, LossKind::AnyOf, "oneOf is sent as anyOf");
        }
        if node.contains_key("anyOf") {
            distribute(node);
        } else {
            split_types(node);
        }
        Ok(())
    })
}

/// Takes out the rules, and leaves the annotations.
fn take_rules(node: &mut Node) -> Node {
    let (notes, rules) = std::mem::take(node)
        .into_iter()
        .partition(|(key, _)| keywords::is_annotation(key));
    *node = notes;
    rules
}

fn distribute(node: &mut Node) {
    let branches = take(node, "anyOf");
    let shared = take_rules(node);
    let mut flat = Vec::new();
    for branch in list(branches.as_ref()) {
        let mut branch = into_node(branch.clone());
        if !branch.contains_key("$ref") {
            let mut shared = shared.clone();
            if branch.contains_key("type") {
                take(&mut shared, "type");
            }
            absorb(&mut branch, shared);
        }
        match branch.get("anyOf") {
            Some(inner) if branch.len() == 1 => flat.extend_from_slice(list(Some(inner))),
            _ => flat.push(branch.into()),
        }
    }
    node.insert("anyOf".into(), flat.into());
}

fn split_types(node: &mut Node) {
    let values = list(node.get("enum"));
    let mut kinds = Vec::new();
    match node.get("type") {
        Some(Value::Array(names)) => kinds.clone_from(names),
        Some(name) => kinds.push(name.clone()),
        None if node.contains_key("properties") => kinds.push("object".into()),
        None => values
            .iter()
            .for_each(|value| add(&mut kinds, kind_of(value).into())),
    }
    let of_kind = |kind: &Value| -> Vec<Value> {
        let fits =
            |value: &&Value| kind == kind_of(value) || (kind == "integer" && value.is_number());
        values.iter().filter(fits).cloned().collect()
    };
    let mut branches = Vec::new();
    for kind in kinds
        .iter()
        .filter(|kind| values.is_empty() || !of_kind(kind).is_empty())
    {
        let mut branch = into_node(json!({"type": kind}));
        if !values.is_empty() && kind != "null" {
            branch.insert("enum".into(), of_kind(kind).into());
        }
        branches.push(branch);
    }
    match branches.as_slice() {
        [] => {}
        [only] => {
            if !only.contains_key("enum") {
                take(node, "enum");
            }
            node.extend(only.clone());
        }
        _ => {
            let rules = take_rules(node);
            for branch in &mut branches {
                let own = rules
                    .iter()
                    .filter(|(key, _)| governs(key, &branch["type"]));
                let own: Vec<_> = own
                    .map(|(key, value)| (key.clone(), value.clone()))
                    .collect();
                branch.extend(own);
            }
            node.insert("anyOf".into(), branches.into());
        }
    }
}

fn kind_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

fn governs(key: &str, kind: &Value) -> bool {
    match key {
        "type" | "enum" => false,
        "minLength" | "maxLength" | "pattern" | "format" => kind == "string",
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => {
            kind == "number" || kind == "integer"
        }
        _ if key == "items" || key.ends_with("Items") => kind == "array",
        "required" | "properties" | "propertyNames" => kind == "object",
        _ if key.ends_with("Properties") => kind == "object",
        _ => kind != "null",
    }
}

/// A tuple becomes a list of any of its members, and its order is told in words.
pub(super) fn tuples(tool: &mut Lowering) -> Result<(), Unfit> {
    tool.each(|tool, node, path| {
        let Some(Value::Array(places)) = take(node, "prefixItems") else {
            return Ok(());
        };
        let order: Vec<_> = places.iter().map(keywords::sketch).collect();
        say(node, &format!("In order: {}.", order.join("; ")));
        tool.lose(path, LossKind::Described, "prefixItems is told in words");
        let mut members = Vec::new();
        places
            .iter()
            .cloned()
            .chain(take(node, "items"))
            .for_each(|member| add(&mut members, member));
        match members.as_slice() {
            [] => {}
            [only] => drop(node.insert("items".into(), only.clone())),
            _ => {
                let taken = places
                    .iter()
                    .map(|place| members.iter().position(|member| member == place));
                node.insert(mark::PLACES.into(), taken.collect());
                node.insert("items".into(), json!({"anyOf": members}));
            }
        }
        Ok(())
    })
}

fn add(all: &mut Vec<Value>, one: Value) {
    if !all.contains(&one) {
        all.push(one);
    }
}
