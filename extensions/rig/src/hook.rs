//! Answers the calls that rig never hands to a tool. No tool runs here, since that would bypass
//! the application's other rig hooks.

use std::sync::Arc;

use rig_agent::agent::{InvalidToolCallAction, InvalidToolCallContext, InvalidToolCallReason};
use rig_agent::{AgentHook, HookContext};
use tool_runtime::Registry;

use crate::names::Names;

pub(crate) struct InvalidCallHook<C> {
    pub(crate) registry: Registry<C>,
    pub(crate) names: Arc<Names>,
}

impl<C: Send + Sync> AgentHook for InvalidCallHook<C> {
    async fn on_invalid_tool_call(
        &self,
        _: &HookContext,
        call: &InvalidToolCallContext,
    ) -> Option<InvalidToolCallAction> {
        let name = call.tool_name.as_str();
        let refusal = match call.reason {
            InvalidToolCallReason::UnknownTool => {
                let usable = |registered: &str| {
                    let offered = self.names.offered(registered)?;
                    call.allowed_tools.iter().find(|name| *name == offered)
                };
                // Descriptions and errors use registered names, so those must work too.
                if let Some(offered) = usable(name) {
                    return Some(InvalidToolCallAction::repair(offered));
                }
                let view = self.registry.view(|tool| usable(tool.name()).is_some());
                // "You have no tools" would be false if the agent has others.
                view.declarations().first()?;
                view.check(name, "{}").err()?
            }
            InvalidToolCallReason::MalformedArguments { .. } => {
                let registered = self.names.registered(name)?;
                (self.registry.check(registered, call.args.as_deref()?)).err()?
            }
            _ => return None,
        };
        Some(InvalidToolCallAction::skip(refusal.to_string()))
    }
}
