//! A model endpoint for tests: a loopback HTTP server that replays a recording or plays a script.
//!
//! A test points its client at [`Server::url`] and ends with [`Server::finish`]. To record, run that
//! same test by hand with `TOOL_REPLAY_RECORD` set to a real endpoint's base URL.
//!
//! ```
//! use tool_replay::{Reply, Server};
//!
//! let server = Server::script([Reply::json(200, &serde_json::json!({"choices": []}))])?;
//! assert!(server.url().starts_with("http://127.0.0.1:"));
//! assert!(server.finish().is_err(), "the reply was never asked for");
//! # anyhow::Ok(())
//! ```

mod compare;
mod recording;
mod reply;
mod server;
mod source;

pub use reply::Reply;
pub use server::Server;
