//! A client of any MCP server. Messages stay raw JSON, since a typed client refuses a whole list
//! for one malformed tool, and drops the very faults that a review is for.

mod builder;
mod call;
mod connection;
mod error;
mod handle;
mod handshake;
mod lock;
mod question;
mod result;
mod router;
mod secrets;
mod selection;
mod session;
mod settings;
mod tail;
mod transport;

pub use builder::ClientBuilder;
pub use error::{ClientError, ClientErrorKind};
pub use handle::Client;
pub use question::{Answer, Question};
pub use selection::LeftOut;
