//! Unions and intersections, brought to the one form that every API reads: a nested `anyOf`.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};
use tool_schema::raw::{list, strings, target};

use super::walk::{Node, add_sentence, allowed_values, into_node, properties, required, take};
use super::{Lowering, Unsupported, keywords, mark, normalize};
use crate::loss::LossKind;

/// Merges `other` into `node`. A keyword on which they conflict is left in `allOf`.
pub(super) fn merge(node: &mut Node, other: Node) {
    let mut conflicts = Node::new();
    for (key, value) in other {
        match (key.as_str(), node.get_mut(&key), value) {
            (_, None, value) => drop(node.insert(key, value)),
            (_, Some(own), value) if *own == value => {}
            ("description", _, Value::String(text)) => add_sentence(node, &text),
            (key, ..) if keywords::is_annotation(key) => {}
            ("required" | "allOf", Some(Value::Array(own)), Value::Array(more)) => {
                let known: HashSet<_> = own.iter().collect();
                let more = distinct(more.into_iter().filter(|one| !known.contains(one)));
                own.extend(more);
            }
            ("properties", Some(Value::Object(own)), Value::Object(more)) => {
                for (name, schema) in more {
                    if let Value::Object(own) = own.entry(name).or_insert(json!({})) {
                        merge(own, into_node(schema));
                    }
                }
            }
            (_, _, value) => drop(conflicts.insert(key, value)),
        }
    }
    if !conflicts.is_empty()
        && let Value::Array(all) = node.entry("allOf").or_insert(json!([]))
    {
        all.push(conflicts.into());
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
        merge(node, part);
    }
}

/// Makes the root one object. A union there is replaced by the properties of all its branches.
pub(super) fn flatten_root(tool: &mut Lowering) -> Result<(), Unsupported> {
    let mut root = into_node(tool.schema.take());
    let definitions = json!({"$defs": root.get("$defs")});
    for (key, how_many) in [("anyOf", "at least"), ("oneOf", "exactly")] {
        let Some(Value::Array(branches)) = take(&mut root, key) else {
            continue;
        };
        let mut forms = Vec::new();
        let mut pending: Vec<_> = branches.iter().rev().collect();
        let mut seen = HashSet::new();
        while let Some(branch) = pending.pop() {
            if !seen.insert(branch) {
                continue;
            }
            pending.extend(target(&definitions, branch));
            pending.extend(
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
        merge_properties(&mut root, &forms);
        let forms: Vec<_> = forms.into_iter().map(describe_form).collect();
        if !forms.is_empty() {
            add_sentence(
                &mut root,
                &format!(
                    "The arguments take {how_many} one of these forms: {}.",
                    forms.join("; ")
                ),
            );
        }
        tool.add_loss(
            "",
            LossKind::Described,
            format!("{key} at the root is merged into one object"),
        );
    }
    keywords::retain_in(tool, &mut root, "", |key, _| {
        !keywords::is_logic(key) && !matches!(key, "enum" | "const")
    });
    tool.schema = root.into();
    normalize::object_root(tool)
}

fn merge_properties(root: &mut Node, forms: &[&Node]) {
    let mut options = HashMap::<_, Vec<_>>::new();
    for (name, schema) in forms.iter().flat_map(|form| properties(form)) {
        options.entry(name).or_default().push(schema.clone());
    }
    let required_by: Vec<_> = forms.iter().map(|form| required(form)).collect();
    let (mut merged, mut required) = (Node::new(), Vec::new());
    for (name, _) in forms.iter().flat_map(|form| properties(form)) {
        let Some(options) = options.remove(name) else {
            continue;
        };
        // The root's own schema for a property already covers every branch.
        if root
            .get("properties")
            .and_then(|own| own.get(name))
            .is_none()
        {
            merged.insert(name.clone(), any_of(&distinct(options.into_iter())));
        }
        if required_by
            .iter()
            .all(|names| names.contains(name.as_str()))
        {
            required.push(name);
        }
    }
    let shared = json!({"properties": merged, "required": required});
    merge(root, into_node(shared));
}

fn describe_form(form: &Node) -> String {
    let needed = required(form);
    let optional = properties(form)
        .map(|(name, _)| name.as_str())
        .filter(|name| !needed.contains(name));
    let required = strings(form.get("required")).map(|name| {
        let schema = form
            .get("properties")
            .map_or(&Value::Null, |all| &all[name]);
        match allowed_values(schema) {
            [tag] => format!("{name} = {tag}"),
            _ => name.to_owned(),
        }
    });
    let names: Vec<_> = required
        .chain(optional.map(|name| format!("optionally {name}")))
        .collect();
    format!("({})", names.join(", "))
}

/// Gives every schema one type, or an `anyOf` with only annotations beside it. `const` becomes `enum`.
pub(super) fn to_any_of(tool: &mut Lowering) -> Result<(), Unsupported> {
    tool.try_visit(|tool, node, path| {
        if let Some(value) = take(node, "const") {
            node.insert("enum".into(), json!([value]));
        }
        if !node.contains_key("anyOf")
            && let Some(branches) = take(node, "oneOf")
        {
            node.insert("anyOf".into(), branches);
            tool.add_loss(path, LossKind::AnyOf, "oneOf is sent as anyOf");
        }
        if node.contains_key("anyOf") {
            distribute(node);
        } else {
            split_types(node);
        }
        Ok(())
    })
}

/// Takes out the validation keywords, and leaves the annotations.
fn take_constraints(node: &mut Node) -> Node {
    let (annotations, rules) = std::mem::take(node)
        .into_iter()
        .partition(|(key, _)| keywords::is_annotation(key));
    *node = annotations;
    rules
}

/// Copies the validation keywords beside an `anyOf` into each of its branches.
fn distribute(node: &mut Node) {
    let branches = take(node, "anyOf");
    let shared = take_constraints(node);
    let mut flat = Vec::new();
    for branch in list(branches.as_ref()) {
        let mut branch = into_node(branch.clone());
        if !branch.contains_key("$ref") {
            let mut shared = shared.clone();
            if branch.contains_key("type") {
                take(&mut shared, "type");
            }
            merge(&mut branch, shared);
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
    let kinds = match node.get("type") {
        Some(Value::Array(names)) => names.clone(),
        Some(name) => vec![name.clone()],
        None if node.contains_key("properties") => vec!["object".into()],
        None => distinct(values.iter().map(|value| type_name(value).into())),
    };
    let mut branches = Vec::new();
    for kind in &kinds {
        let fits =
            |value: &&Value| kind == type_name(value) || (kind == "integer" && value.is_number());
        let own: Vec<_> = values.iter().filter(fits).collect();
        if values.is_empty() || (kind == "null" && !own.is_empty()) {
            branches.push(into_node(json!({"type": kind})));
        } else if !own.is_empty() {
            branches.push(into_node(json!({"type": kind, "enum": own})));
        }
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
            let rules = take_constraints(node);
            for branch in &mut branches {
                let mut own = rules.clone();
                own.retain(|key, _| applies_to(key, &branch["type"]));
                branch.extend(own);
            }
            node.insert("anyOf".into(), branches.into());
        }
    }
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

fn applies_to(key: &str, kind: &Value) -> bool {
    match key {
        "type" | "enum" => false,
        "minLength" | "maxLength" | "pattern" | "format" => kind == "string",
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => {
            kind == "number" || kind == "integer"
        }
        _ if key == "items" || key.ends_with("Items") => kind == "array",
        "required" | "properties" | "propertyNames" | "dependentRequired" | "dependentSchemas" => {
            kind == "object"
        }
        _ if key.ends_with("Properties") => kind == "object",
        _ => kind != "null",
    }
}

/// A tuple becomes a list of any of its members, and its order goes into the description.
pub(super) fn tuples_as_lists(tool: &mut Lowering) -> Result<(), Unsupported> {
    tool.try_visit(|tool, node, path| {
        let Some(Value::Array(positions)) = take(node, "prefixItems") else {
            return Ok(());
        };
        let order: Vec<_> = positions.iter().map(keywords::summarize).collect();
        add_sentence(node, &format!("In order: {}.", order.join("; ")));
        tool.add_loss(path, LossKind::Described, "prefixItems is told in words");
        let members = distinct(positions.iter().cloned().chain(take(node, "items")));
        if members.len() > 1 {
            let branches: HashMap<_, usize> = members.iter().zip(0..).collect();
            let taken = positions.iter().map(|place| branches[place]);
            node.insert(mark::POSITIONS.into(), taken.collect());
        }
        if !members.is_empty() {
            node.insert("items".into(), any_of(&members));
        }
        Ok(())
    })
}

fn any_of(options: &[Value]) -> Value {
    match options {
        [only] => only.clone(),
        several => json!({"anyOf": several}),
    }
}

fn distinct(values: impl Iterator<Item = Value>) -> Vec<Value> {
    let mut seen = HashSet::new();
    values.filter(|one| seen.insert(one.clone())).collect()
}
