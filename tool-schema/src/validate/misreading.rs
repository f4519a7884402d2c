//! Finds a value that serde accepted, but did not read as the schema says it was sent.
//!
//! The evidence is the errors that serde made and discarded. Too few show that an untagged enum took
//! an earlier variant than the one that the value fits. One that goes away when a member is spoilt
//! shows that the member was part of something that failed and was dropped, such as a flattened `Option`.

use std::collections::{BTreeMap, HashSet};

use super::binding::ParamBinding;
use super::compiled::CompiledSchema;
use super::node::{Id, ObjectRules};
use crate::formats::format_example;
use crate::json::{ErrorCounts, Json, Segment, show};
use crate::text::either;

type OwnedPath = Vec<Segment<'static>>;

/// Where the parameter of `binding` is misread, and what to tell the model. `errors` are those that
/// were made while its type accepted it.
pub(super) fn misreading<'a>(
    schema: &'a CompiledSchema,
    binding: &ParamBinding,
    arguments: &Json<'a>,
    errors: ErrorCounts,
) -> Option<(OwnedPath, String)> {
    // A wrong type is how most variants fail, so it is suspect only where the build saw it go wrong.
    let wrong_type = errors.wrong_type * usize::from(binding.findings.refuses_own_schema);
    let errors = ErrorCounts {
        wrong_type,
        ..errors
    };
    let may_have_dropped = errors.missing + errors.parser + wrong_type > 0;
    if !binding.findings.has_untagged && !may_have_dropped {
        return None;
    }
    let Json::Object(members) = arguments else {
        return None;
    };
    let own = members
        .iter()
        .filter(|(key, _)| binding.keys.iter().any(|own| own == key));
    let mut own = Json::Object(own.cloned().collect());
    earlier_variant(schema, &mut own, errors)
        .or_else(|| may_have_dropped.then(|| dropped_member(schema, binding, &mut own, errors))?)
}

fn earlier_variant<'a>(
    schema: &'a CompiledSchema,
    arguments: &mut Json<'a>,
    errors: ErrorCounts,
) -> Option<(OwnedPath, String)> {
    let (mut expected, mut count, mut first) = (0, 0, OwnedPath::new());
    schema.visit(arguments, &mut |node, _, path| {
        if node.failures_before > 0 {
            let segments = path.segments();
            if count == 0 {
                first = segments.into_iter().map(Segment::into_owned).collect();
            } else {
                // The counts cannot tell which of several is misread, so name what holds them all.
                first.truncate(
                    first
                        .iter()
                        .zip(&segments)
                        .take_while(|(a, b)| a == b)
                        .count(),
                );
            }
            (expected, count) = (expected + node.failures_before, count + 1);
        }
    });
    (errors.all < expected).then(|| {
        let what = arguments.at(&first).filter(|_| count == 1).map_or("a value in it".to_owned(), show);
        let message = format!("{what} would be mistaken for another of the allowed forms. Give it in another form, or tell the user that the tool cannot take it.");
        (first, message)
    })
}

/// One declared member of an object in the arguments.
struct Member<'a> {
    path: OwnedPath,
    /// Members of one property of the schema are spoilt together, so that the work stays linear.
    property: Id,
    object: &'a ObjectRules,
    /// Whether a missing field can show that it was dropped. Elsewhere, such an error is ordinary.
    counts_missing: bool,
}

/// The members for which a discarded error can only mean that they were dropped.
fn suspects<'a>(
    schema: &'a CompiledSchema,
    arguments: &mut Json<'a>,
    errors: ErrorCounts,
) -> Vec<Member<'a>> {
    let (mut found, mut untagged, mut objects) = (
        Vec::<Member<'a>>::new(),
        Vec::<OwnedPath>::new(),
        Vec::<OwnedPath>::new(),
    );
    schema.visit(arguments, &mut |node, value, path| {
        let union = node.unions.iter().find(|union| union.backtracks);
        let object = node
            .object
            .as_ref()
            .filter(|_| matches!(value, Json::Object(_)));
        if union.is_none() && object.is_none() {
            return;
        }
        let here: OwnedPath = path
            .segments()
            .into_iter()
            .map(Segment::into_owned)
            .collect();
        if let (Some(rules), Json::Object(members)) = (object, &*value) {
            // Inner parts are visited first, so those inside this object are at the end.
            let keys_above = |paths: &[OwnedPath]| -> HashSet<_> {
                let inside = paths
                    .iter()
                    .rev()
                    .take_while(|path| path.starts_with(&here));
                inside
                    .filter_map(|path| path.get(here.len()).cloned())
                    .collect()
            };
            let (over_untagged, over_objects) = (keys_above(&untagged), keys_above(&objects));
            for (key, _) in members.iter().filter(|(_, value)| !value.is_null()) {
                let key_segment = Segment::key(key);
                if let Some(property) = rules
                    .property(key)
                    .filter(|_| !over_untagged.contains(&key_segment))
                {
                    found.push(Member {
                        counts_missing: !over_objects.contains(&key_segment),
                        path: [&here[..], &[key_segment]].concat(),
                        property,
                        object: rules,
                    });
                }
            }
            objects.push(here.clone());
        }
        if let Some(union) = union {
            let inside = found
                .iter()
                .rev()
                .take_while(|member| member.path.starts_with(&here))
                .count();
            let start = found.len() - inside;
            // A value that one variant's parser refuses may be meant for another that it also fits.
            if errors.parser + errors.wrong_type == 0 || schema.fits_several(union, value) {
                found.truncate(start);
            }
            found[start..]
                .iter_mut()
                .for_each(|member| member.counts_missing = false);
            untagged.push(here);
        }
    });
    found
}

fn dropped_member<'a>(
    schema: &'a CompiledSchema,
    binding: &ParamBinding,
    arguments: &mut Json<'a>,
    errors: ErrorCounts,
) -> Option<(OwnedPath, String)> {
    let mut by_property = BTreeMap::<Id, Vec<Member<'a>>>::new();
    for member in suspects(schema, arguments, errors) {
        by_property.entry(member.property).or_default().push(member);
    }
    // The errors with these members spoilt, unless that makes the whole parameter fail, as it should.
    let when_spoilt = |members: &[Member<'_>]| {
        let mut copy = arguments.clone();
        let paths = members.iter().map(|member| &member.path[..]).collect();
        spoil(&mut copy, &mut Vec::new(), &paths);
        let (result, errors) = binding.attempt(&copy);
        result.is_ok().then_some(errors)
    };
    // Outer properties come first. Below one whose errors are discarded, a missing field proves nothing.
    let mut discarding = HashSet::new();
    for members in by_property.values() {
        let Some(spoilt) = when_spoilt(members) else {
            continue;
        };
        let is_below =
            |path: &OwnedPath| (1..path.len()).any(|end| discarding.contains(&path[..end]));
        let counts_missing = members
            .iter()
            .all(|member| member.counts_missing && !is_below(&member.path));
        // Each member that was read until it was spoilt adds one wrong type.
        let hides_error = |spoilt: ErrorCounts, count: usize| {
            spoilt.parser < errors.parser
                || (counts_missing && spoilt.missing < errors.missing)
                || (errors.wrong_type > 0 && spoilt.wrong_type < errors.wrong_type + count)
        };
        if hides_error(spoilt, members.len()) {
            let lengths: Vec<_> = (1..members.len()).collect();
            let member = &members[lengths.partition_point(|end| {
                !when_spoilt(&members[..*end]).is_some_and(|spoilt| hides_error(spoilt, *end))
            })];
            let sent = show(arguments.at(&member.path)?);
            let message = match schema.format_of(member.property).and_then(format_example) {
                _ if spoilt.parser == errors.parser && spoilt.missing < errors.missing => {
                    let parent = arguments.at(member.path.split_last()?.1)?;
                    let absent = member
                        .object
                        .names
                        .iter()
                        .filter(|name| parent.get(name).is_none());
                    let absent: Vec<_> = absent.map(str::to_owned).collect();
                    format!(
                        "{sent} counts only together with {}. Give that too, or omit this.",
                        either(&absent)
                    )
                }
                Some((what, example)) => format!("{sent} is not {what}, such as \"{example}\"."),
                None => format!(
                    "{sent} was not accepted. Give it in the form that its description asks for."
                ),
            };
            return Some((member.path.clone(), message));
        }
        discarding.extend(members.iter().map(|member| &member.path[..]));
    }
    None
}

/// Gives the members at `paths` a value of another JSON type. Each goes last in its object, so that
/// its siblings are still read.
fn spoil(value: &mut Json<'_>, here: &mut OwnedPath, paths: &HashSet<&[Segment<'static>]>) {
    match value {
        Json::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                here.push(Segment::Index(index));
                spoil(item, here, paths);
                here.pop();
            }
        }
        Json::Object(members) => {
            let mut spoilt = None;
            for (index, (key, member)) in members.iter_mut().enumerate() {
                here.push(Segment::key(key));
                match member {
                    _ if !paths.contains(&here[..]) => spoil(member, here, paths),
                    Json::Bool(_) => (*member, spoilt) = (Json::String("".into()), Some(index)),
                    _ => (*member, spoilt) = (Json::Bool(true), Some(index)),
                }
                here.pop();
            }
            if let Some(index) = spoilt {
                members[index..].rotate_left(1);
            }
        }
        _ => {}
    }
}
