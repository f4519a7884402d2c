//! The tools, and what a model's SQL cannot do.

mod query;
mod tools;

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;
use tool_runtime::{Outcome, Registry};
use tournaments::{Caller, all_tools};

struct App {
    registry: Registry<Caller>,
    folder: TempDir,
}

impl App {
    fn new() -> Self {
        let app = Self {
            registry: Registry::builder()
                .tools(all_tools())
                .single_user()
                .build()
                .unwrap(),
            folder: TempDir::new().unwrap(),
        };
        app.caller("north-club");
        app
    }

    fn folder(&self) -> &Path {
        self.folder.path()
    }

    fn caller(&self, organiser: &str) -> Caller {
        Caller::open(organiser, Some(&self.folder().join("data.db"))).unwrap()
    }

    fn call(&self, tool: &str, arguments: Value) -> Outcome {
        pollster::block_on(
            self.registry
                .call(&self.caller("north-club"), tool, arguments),
        )
    }

    /// The database file, byte for byte.
    fn data(&self) -> Vec<u8> {
        std::fs::read(self.folder().join("data.db")).unwrap()
    }
}

fn code(outcome: &Outcome) -> &str {
    outcome.error().map_or("ok", |error| error.code())
}
