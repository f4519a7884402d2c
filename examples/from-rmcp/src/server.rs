//! The rmcp server. The move added only the derive of `ToolContext`, and the routes in `new`.

use std::collections::btree_map::Entry;
use std::sync::Arc;

use rmcp::handler::server::tool::ToolRouter;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{
    ErrorData, Implementation, ListResourcesResult, PaginatedRequestParams, PromptMessage,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Resource,
    ResourceContents, Role, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{
    RoleServer, ServerHandler, prompt, prompt_handler, prompt_router, tool, tool_handler,
    tool_router,
};
use tool_mcp::Routes;
use tool_runtime::{BuildError, ToolContext};

use crate::moved;
use crate::notes::Notes;

const TITLES: &str = "notes://titles";

/// A clone shares the notes and the approvals, so on HTTP give each connection a clone.
#[derive(Debug, Clone, ToolContext)]
pub(crate) struct Notebook {
    notes: Arc<Notes>,
    #[context(skip)]
    tools: ToolRouter<Self>,
}

impl Notebook {
    pub(crate) fn new() -> Result<Self, BuildError> {
        Ok(Self {
            notes: Arc::new(Notes::sample()),
            tools: Self::tool_router() + Routes::new(moved::registry()?).into_router(),
        })
    }
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct NewNote {
    /// A title that no other note has.
    title: String,
    /// What the note says.
    text: String,
}

#[tool_router]
impl Notebook {
    /// Add a note.
    #[tool(annotations(destructive_hint = false))]
    fn add_note(&self, Parameters(note): Parameters<NewNote>) -> Result<String, String> {
        match self.notes.lock().entry(note.title) {
            Entry::Occupied(_) => Err("Another note has that title.".into()),
            Entry::Vacant(place) => {
                place.insert(note.text);
                Ok("Added.".into())
            }
        }
    }

    /// Count the notes.
    #[tool(annotations(read_only_hint = true))]
    fn count_notes(&self) -> String {
        self.notes.lock().len().to_string()
    }
}

#[prompt_router]
impl Notebook {
    /// Ask for the notebook to be tidied.
    #[prompt]
    async fn tidy(&self) -> Vec<PromptMessage> {
        let request = "Read my notes, and suggest which to delete.";
        vec![PromptMessage::new_text(Role::User, request)]
    }
}

#[tool_handler(router = self.tools)]
#[prompt_handler]
impl ServerHandler for Notebook {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_prompts()
            .enable_resources()
            .enable_tools();
        ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new("notebook", env!("CARGO_PKG_VERSION")))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let titles = Resource::new(TITLES, "titles");
        Ok(ListResourcesResult::with_all_items(vec![titles]))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        if request.uri != TITLES {
            let message = format!("The only resource is {TITLES}.");
            return Err(ErrorData::resource_not_found(message, None));
        }
        let titles: Vec<_> = self.notes.lock().keys().cloned().collect();
        let contents = ResourceContents::text(titles.join("\n"), TITLES);
        Ok(ReadResourceResult::new(vec![contents]).into())
    }
}
