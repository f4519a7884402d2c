//! Snapshots of the generated code, and its size.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{DeriveInput, parse_quote};

use crate::{context, list, tool, tool_error, toolset};

fn pretty(tokens: TokenStream) -> String {
    prettyplease::unparse(&syn::parse2(tokens).unwrap())
}

fn search_orders() -> TokenStream {
    quote! {
        /// Search one customer's orders.
        pub async fn search_orders(
            #[context] db: &Db,
            /// The customer's email address.
            email: &str,
            /// Most orders to return.
            #[arg(default = 10, range = 1..=50)]
            limit: u32,
        ) -> Result<Vec<Order>, OrderError> {
            db.search(email, limit).await
        }
    }
}

fn shop() -> TokenStream {
    quote! {
        impl<S: Store> Shop<S> {
            /// Empty the basket.
            #[tool(destructive, blocking, timeout = "2s")]
            fn clear(&self, #[call] call: &CallInfo) {}

            fn helper(&self) {}
        }
    }
}

fn order_error() -> DeriveInput {
    parse_quote! {
        enum OrderError {
            #[tool_error(not_found, hint = "Check {email}.")]
            NoCustomer { email: String, #[tool_error(did_you_mean)] near: Vec<String> },
            #[tool_error(database_error)]
            Database(SqlError),
            #[tool_error(transparent)]
            Payment(PaymentError),
        }
    }
}

#[test]
fn function() {
    insta::assert_snapshot!(pretty(tool::expand(quote!(read_only), search_orders())));
}

#[test]
fn methods() {
    insta::assert_snapshot!(pretty(toolset::expand(quote!(), shop())));
}

#[test]
fn conditional_parameter() {
    let function = quote!(
        fn print(#[cfg(feature = "colour")] colour: bool) {}
    );
    insta::assert_snapshot!(pretty(tool::expand(quote!(writes), function)));
}

#[test]
fn function_with_a_mistake() {
    insta::assert_snapshot!(pretty(tool::expand(quote!(readonly), search_orders())));
}

#[test]
fn result_and_guard_options() {
    let options = quote! {
        empty = "None.", max_output = 3000, fields(always(id)), compact(id, r#type), items = "rows",
        confirm, once = "10m", allow(missing_docs)
    };
    insta::assert_snapshot!(pretty(tool::expand(
        options,
        quote!(
            fn purge() {}
        )
    )));
}

#[test]
fn error_mapping() {
    insta::assert_snapshot!(pretty(tool_error::expand(&order_error())));
}

#[test]
fn context_fields() {
    let app = parse_quote!(
        struct App {
            mail: Arc<dyn Mail>,
            #[context(skip)]
            port: u16,
        }
    );
    insta::assert_snapshot!(pretty(context::expand(&app)));
}

#[test]
fn tool_list() {
    let list = list::expand(quote!(
        kit,
        search,
        #[cfg(unix)]
        orders::cancel
    ));
    insta::assert_snapshot!(pretty(quote!(fn all() -> Tools #list)));
}

#[test]
fn a_renamed_runtime_is_the_only_one_named() {
    let (option, error) = (quote!(crate = kit), order_error());
    let expansions = [
        tool::expand(option.clone(), search_orders()),
        toolset::expand(option.clone(), shop()),
        tool_error::expand(&parse_quote!(#[tool_error(#option)] #error)),
        context::expand(&parse_quote!(
            #[context(#option)]
            struct App(Db);
        )),
    ];
    for expansion in expansions.map(pretty) {
        assert!(expansion.contains("kit::__private"), "{expansion}");
        assert!(!expansion.contains("tool_runtime"), "{expansion}");
    }
}

#[test]
fn a_half_typed_body_passes_through() {
    let body = quote!({ text. });
    let function = quote!(#[doc = "Trim."] fn trim(#[doc = "Text."] text: String) #body);
    let expansion = tool::expand(quote!(), function).to_string();
    assert!(expansion.contains(&body.to_string()));
    assert!(!expansion.contains("compile_error"));
}

#[test]
fn a_half_typed_signature_keeps_its_marker_struct() {
    let expansion = tool::expand(quote!(), quote!(fn trim(text: ) {})).to_string();
    assert!(expansion.contains("struct trim"));
}

#[test]
fn a_tool_defines_one_type_however_many_parameters_it_has() {
    let names = (0..20).map(|index| format_ident!("airport{index}"));
    let function = quote!(fn route(#(#names: Airport),*) {});
    let expansion = pretty(tool::expand(quote!(allow(missing_docs)), function));
    assert_eq!(expansion.matches("struct ").count(), 1);
    assert!(!expansion.contains("derive("));
}
