//! Hands a [`Registry`](tool_runtime::Registry) to a rig agent.
//!
//! The rig types in its API are those of `rig-core` and `rig-agent` 0.44.
//!
//! ```
//! use rig_agent::{Agent, AgentBuilder};
//! use rig_core::{DynModel, operation::Completion};
//! use tool_rig::Bridge;
//! use tool_runtime::Registry;
//!
//! fn agent(model: DynModel<Completion>, registry: Registry) -> Agent {
//!     let bridge = Bridge::new(registry, ());
//!     AgentBuilder::new(model)
//!         .dynamic_tools(bridge.tools())
//!         .add_hook(bridge.hook())
//!         .build()
//! }
//! ```

mod bridge;
mod hook;
mod names;
mod output;

pub use bridge::Bridge;
