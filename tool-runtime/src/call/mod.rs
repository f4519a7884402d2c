//! One call: what the host sends, what the function can see of it, and what comes back.

mod arguments;
mod cancel;
mod info;
mod note;
mod options;
mod outcome;
mod pending;
mod progress;
mod repair;
mod request;

pub use arguments::Arguments;
pub use cancel::Cancel;
pub(crate) use cancel::wait_cancelled;
pub use info::CallInfo;
pub(crate) use note::Note;
pub(crate) use options::CallOptions;
pub use outcome::Outcome;
pub use pending::{Decision, Pending};
pub use progress::Progress;
pub use repair::{Repair, RepairKind};
pub use request::Call;
