//! Each rule, on tools that break it and on their nearest good neighbours.

use serde_json::{Map, Value, json};
use tool_runtime::{Declaration, Effect};

use crate::support::{GOOD, bare, fires, named, quiet, reader, taking, typed};

/// A module for each rule, with a test that it fires and a test that it does not.
macro_rules! rules {
    ($($rule:ident { $(fires $bad:expr => $words:expr;)+ $(quiet $good:expr;)+ })+) => {
        $(mod $rule {
            use super::*;

            #[test]
            fn fires_on_the_fault() {
                $(fires(stringify!($rule), &$bad, $words);)+
            }

            #[test]
            fn is_quiet_without_it() {
                $(quiet(stringify!($rule), &$good);)+
            }
        })+

        #[test]
        fn every_rule_is_tested() {
            let ids: Vec<_> = tool_review::lint::rules().iter().map(|it| it.id()).collect();
            assert_eq!(ids, [$(stringify!($rule)),+]);
        }
    };
}

fn text(name: &str, description: &str) -> Declaration {
    typed("string", name, description)
}

fn strings(names: &str) -> Declaration {
    let schema = json!({"type": "string", "description": "A value."});
    let properties: Map<_, _> = names
        .split(' ')
        .map(|name| (name.to_owned(), schema.clone()))
        .collect();
    taking(properties.into())
}

fn many(start: &str, count: usize) -> Vec<Declaration> {
    (0..count)
        .map(|index| reader(&format!("{start}_kind{index}"), &format!("{GOOD} {index}")))
        .collect()
}

fn with_error(error: Value) -> Declaration {
    let mut tool = named("search_orders");
    tool.set_meta("tool-runtime/errors", json!([error]));
    tool
}

fn hinted(name: &str, annotations: Value) -> Declaration {
    let tool = json!({"name": name, "description": GOOD, "inputSchema": {"type": "object"}, "annotations": annotations});
    serde_json::from_value(tool).unwrap()
}

rules! {
    missing_description {
        fires [reader("get_time", " \n")] => "no description";
        quiet [reader("get_time", "現在の時刻を返します。")];
    }
    thin_description {
        fires [reader("search_orders", "Searches the orders.")] => "little more";
        fires [reader("get_order", "Fetch the data for an order.")] => "little more";
        quiet [reader("get_time", "Tell the current time in UTC.")];
    }
    long_description {
        fires [reader("get_time", &"word ".repeat(401))] => "2005 characters";
        quiet [reader("get_time", &"é".repeat(2000))];
    }
    no_when_to_use {
        fires [reader("list_orders", "List the shop's orders."), named("search_orders")] => "rather than `search_orders`";
        fires [reader("search_docs", "Search the manual.")] => "when to use";
        fires [reader("update_order_status", "Set an order's state."), bare("update_order", GOOD, json!({"status": {}}))] => "`update_order`";
        quiet [reader("update_order_status", "Set an order's state."), named("update_order")];
        quiet [reader("list_orders", "List orders. Use it for a report."), named("search_orders")];
        quiet [reader("list_orders", "List the shop's orders."), named("search_customers")];
    }
    no_returns {
        fires [reader("get_order", "Get details of an order.")] => "what the result holds";
        quiet [reader("get_order", "Get details of an order.").with_output_schema(json!({"type": "object"}))];
        quiet [reader("get_order", "Get details of an order, including its total.")];
        quiet [reader("list_tags", "List the tags of a repository.")];
        quiet [reader("get_temperature", "Get the temperature in a city.")];
    }
    no_limit {
        fires [reader("list_orders", "List the shop's orders.")] => "complete or cut";
        quiet [reader("list_order_types", "List the shop's types of order.")];
        quiet [reader("list_orders", "List all the shop's orders.")];
        quiet [bare("list_orders", "List the shop's orders.", json!({"pageSize": {"type": "integer"}}))];
    }
    no_empty_case {
        fires [reader("find_orders", "Find orders by their text.")] => "nothing matches";
        quiet [named("find_orders")];
    }
    generic_name {
        fires [named("getData")] => "any tool";
        fires [named("tool2")] => "any tool";
        fires [named("search")] => "any tool";
        quiet [named("docs.search"), named("run_query"), named("get_user_data")];
    }
    abbreviated_name {
        fires [named("get_cust_ords")] => "`cust`, `ord`";
        quiet [named("get_dns_ttl"), reader("get_pkg", "Get a pkg file of the installer.")];
    }
    not_verb_noun {
        fires [reader("weather", "Get the weather in a city.")] => "no verb";
        fires [named("list_orders"), named("get_customer"), named("order_get")] => "ends with the verb";
        quiet [named("order_get"), named("customer_list")];
        quiet [named("list_orders"), named("get_customer"), named("order.get")];
        quiet [reader("geocode_address", "Get the position of an address.")];
        quiet [named("acme_list_orders"), named("acme_get_order")];
    }
    undescribed_parameter {
        fires [taking(json!({"email": {"type": "string", "title": "Email"}}))] => "`email`";
        quiet [text("email", "The address.")];
        quiet [bare("get_user", "Get a user.\n\nArgs:\n    email (str): The address.", json!({"email": {"type": "string"}}))];
        quiet [taking(json!({"to": {"type": "object", "properties": {"zip": {"description": "The code."}}}}))];
    }
    vague_parameter {
        fires [strings("data q arg1")] => "`data`";
        fires [strings("id customerId")] => "`id`";
        fires [bare("fetch", GOOD, json!({"id": {"type": "string"}}))] => "`id`";
        quiet [strings("id query"), typed("number", "x", "Across."), typed("array", "params", "For each `?`.")];
    }
    free_text_instruction {
        fires [bare("manage_orders", GOOD, json!({"request": {"type": "string", "description": "What to do, in plain English."}}))] => "`request`";
        quiet [text("query", "A question in natural language.")];
        quiet [bare("delegate_task", GOOD, json!({"task": {"type": "string", "description": "Tells the agent what to do."}}))];
    }
    choices_without_enum {
        fires [text("status", "One of pending, shipped or cancelled.")] => "`status`";
        fires [text("order", "Sort order: 'asc' or 'desc'")] => "`order`";
        fires [taking(json!({"rows": {"type": "array", "items": {"properties": {
            "size": {"type": "string", "description": "Valid values: S, M, L"}}}}}))] => "`rows[].size`";
        quiet [text("city", "A city, e.g. 'Oslo' or 'Lima'.")];
        quiet [text("team", "One of the user's teams, by name or number.")];
        quiet [taking(json!({"status": {"enum": ["a", "b"], "type": "string", "description": "One of a, b."}}))];
    }
    unstated_default {
        fires [typed("integer", "perPage", "Results on a page.")] => "`perPage`";
        quiet [typed("integer", "limit", "Most results; 10 if omitted.")];
        quiet [taking(json!({"limit": {"type": "integer", "default": 10, "description": "Most results."}}))];
        quiet [text("email", "Filter by address.")];
    }
    too_many_parameters {
        fires [strings("a b c d e f g h")] => "8 parameters";
        quiet [strings("a b c d e f g page per_page sort fields")];
    }
    write_switch {
        fires [typed("boolean", "autoFix", "Mend what is found.")] => "`autoFix`";
        quiet [typed("boolean", "fix", "Mend what is found.").with_effect(Effect::Writes)];
        quiet [typed("boolean", "remove_duplicates", "Show each once.")];
    }
    model_chosen_tenant {
        fires [strings("tenantId")] => "`tenantId`";
        quiet [text("workspace", "The path of the project's folder.")];
        quiet [bare("get_workspace", GOOD, json!({"workspace_id": {"type": "string"}}))];
    }
    missing_hints {
        fires [bare("get_time", GOOD, json!({})), named("search_orders")] => "it does not say";
        fires [bare("get_time", GOOD, json!({})), bare("get_date", GOOD, json!({}))] => "no tool says";
        fires [hinted("create_order", json!({"readOnlyHint": false}))] => "only adds";
        quiet [hinted("get_time", json!({"readOnlyHint": true})), named("create_order").with_effect(Effect::Writes)];
    }
    contrary_hints {
        fires [named("delete_order")] => "declared read-only";
        fires [named("get_order").with_effect(Effect::Destructive)] => "as changing";
        fires [named("delete_order").with_effect(Effect::Writes)] => "not destructive";
        fires [hinted("get_time", json!({"readOnlyHint": true, "destructiveHint": true}))] => "both";
        quiet [named("get_or_create_user").with_effect(Effect::Writes), named("check_update")];
        quiet [reader("add_numbers", "Add two numbers."), named("get_delete_policy")];
    }
    unconfirmed_destructive {
        fires [named("delete_order").with_effect(Effect::Destructive)] => "approves";
        quiet [named("delete_order").with_effect(Effect::Destructive).with_confirm(true)];
        quiet [named("create_order").with_effect(Effect::Writes)];
    }
    duplicate_name {
        fires [named("get_order"), named("get_order")] => "same name";
        quiet [named("get_order"), named("get_orders")];
    }
    near_duplicate {
        fires [reader("get_user", "Get a user."), reader("fetchUserInfo", "Load a profile.")] => "`get_user`";
        fires [named("search_orders"), named("list_purchases")] => "`search_orders`";
        fires [
            ("add_note_to_order", "Add a private note to a pending order."),
            ("add_pending_order_note", "Add a private note to the user's pending order."),
        ].map(|(name, text)| Declaration::new(name, text, strings("a b c d e").input_schema().clone())) => "`add_note_to_order`";
        quiet [reader("get_user", "Get a user."), reader("fetch_user", "Slower than get_user.")];
        quiet [reader("get_user", "Get a user."), reader("get_users", "Get many users.")];
    }
    no_prefixes {
        fires many("get", 21) => "21 of 21";
        quiet many("get", 20);
        quiet many("shop_get", 21);
    }
    absent_tool {
        fires [reader("get_order", "Get an order. For old ones use `fetch_archive`.")] => "`fetch_archive`";
        fires [text("email", "The address, from searchCustomers.")] => "`searchCustomers`";
        fires [with_error(json!({"code": "not_found", "absentUseInstead": "find_user"}))] => "`find_user`";
        quiet [reader("get_order", "For old ones use fetch_archive."), named("fetch_archive")];
        quiet [reader("get_order", "A read-only tool. Use snake_case, as with GitHub.")];
        quiet [text("search_text", "Use search_text for words.")];
    }
    malformed_keyword {
        fires [Declaration::new("get_user", GOOD, json!({"type": "object", "required": "email"}))] => r#"`inputSchema.required` is "email", and must be a list of names"#;
        fires [taking(json!({"limit": {"maximum": "50"}}))] => r#"`inputSchema.properties.limit.maximum` is "50", and must be a number"#;
        fires [taking(json!({"ids": {"anyOf": [{"items": "string"}]}}))] => "`inputSchema.properties.ids.anyOf[0].items`";
        fires [named("get_user").with_output_schema(json!({"type": "dict"}))] => "`outputSchema.type`";
        fires [hinted("get_time", json!({"readOnlyHint": "true"}))] => "`annotations.readOnlyHint`";
        quiet [taking(json!({"required": {"type": "string"}, "maximum": {"default": {"maximum": "50"}, "x-type": 1}}))];
    }
    refused_schema {
        fires [Declaration::new("get_time", GOOD, json!({"type": "string"}))] => "cannot be sent";
        fires [taking(json!({"to": {"$ref": "other.json"}}))] => "cannot be sent";
        quiet [strings("email")];
    }
    weakened_schema {
        fires [taking(json!({"children": {"type": "array", "items": {"$ref": "#"}}}))] => "anthropic-strict";
        fires many("shop_get", 129) => "129 tools";
        quiet [taking(json!({"limit": {"type": "integer", "minimum": 1, "maximum": 50}}))];
    }
    token_budget {
        fires [reader("get_time", &"word ".repeat(10_000))] => "the budget is 10000";
        quiet [named("search_orders")];
    }
}
