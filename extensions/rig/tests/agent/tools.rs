//! The tools that the tests offer.

use std::sync::{Arc, Mutex};

use tool_runtime::{Output, Registry, Resource, ToolError, tool, tools};

/// What ran, in order.
#[derive(Clone, Default)]
pub(crate) struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    pub(crate) fn add(&self, entry: impl Into<String>) {
        self.0.lock().unwrap().push(entry.into());
    }

    pub(crate) fn entries(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }

    /// Gives other calls every chance to start in the middle of this one.
    async fn slowly(&self, what: &str) {
        self.add(format!("start {what}"));
        for _ in 0..50 {
            tokio::task::yield_now().await;
        }
        self.add(format!("end {what}"));
    }
}

/// Count the units of a product in stock.
#[tool(read_only, name = "stock.count")]
async fn count(
    #[context] log: &Log,
    /// The product's name.
    product: &str,
) -> Result<String, ToolError> {
    log.slowly("count").await;
    match product {
        "kettle" => Ok("37 in stock".into()),
        "broken" => Err(ToolError::database_error("password hunter2")),
        _ => Err(ToolError::not_found("No such product.").with_did_you_mean(["kettle"])),
    }
}

/// Order more units.
#[tool(writes)]
async fn restock(
    #[context] log: &Log,
    /// How many.
    #[arg(default = 1, range = 1..=50)]
    units: u32,
) -> String {
    log.slowly("restock").await;
    format!("Ordered {units}.")
}

/// Throw the stock away.
#[tool(destructive, confirm)]
pub(crate) fn scrap(
    #[context] log: &Log,
    /// How many units.
    units: u32,
) {
    log.add(format!("scrapped {units}"));
}

/// Show the shelf.
#[tool(read_only)]
fn photo() -> Output {
    Output::text("The shelf.")
        .with_image(b"png", "image/png")
        .with_image(b"tiff", "image/tiff")
        .with_resource(Resource::new("shelf:1").with_text("Top row."))
}

pub(crate) fn registry() -> Registry<Log> {
    let builder = Registry::builder().tools(tools![count, restock, scrap, photo]);
    builder.single_user().build().unwrap()
}

#[test]
fn declarations_are_reviewed() {
    tool_tests::reviewed::<Log>("stock", tools![count, restock, scrap, photo]);
}
