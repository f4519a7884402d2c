//! Error types with no derived mapping.

use std::error::Error;
use std::io;
use std::rc::Rc;

use tool_runtime::{ErrorKind, Registry, ToolError, tool, tools};

use crate::support::error;

/// What the model gets from an async tool that fails with this value.
macro_rules! failing {
    ($ty:ty, $value:expr) => {{
        /// Fail.
        #[tool]
        async fn fail() -> Result<u8, $ty> {
            Err($value)
        }
        error(&Registry::new(tools![fail]).unwrap(), "fail", "{}")
    }};
}

#[derive(Debug, thiserror::Error)]
#[error("secret {0}")]
struct Local(Rc<u8>, #[source] io::Error);

#[test]
fn text_is_shown() {
    assert_eq!(failing!(String, "No jam.".into()).message(), "No jam.");
    assert_eq!(failing!(&'static str, "No jam.").message(), "No jam.");
}

#[test]
fn every_other_type_is_hidden_and_kept_as_the_source() {
    #[derive(Debug)]
    enum DebugOnly {
        Secret,
    }
    struct SecretWithNoTraits;

    let errors = [
        failing!(io::Error, io::Error::other("secret")),
        failing!(anyhow::Error, anyhow::anyhow!("secret")),
        failing!(Box<dyn Error + Send + Sync>, "secret".into()),
        failing!(Box<dyn Error>, "secret".into()),
        failing!(Local, Local(Rc::new(1), io::Error::other("disk"))),
        failing!(Rc<str>, "secret".into()),
        failing!(DebugOnly, DebugOnly::Secret),
        failing!(SecretWithNoTraits, SecretWithNoTraits),
    ];
    for error in errors {
        let source = error.source().unwrap().to_string().to_lowercase();
        assert!(source.contains("secret"), "{source}");
        assert_eq!(error.kind(), ErrorKind::Unknown);
        assert!(
            !error.to_string().to_lowercase().contains("secret"),
            "{error}"
        );
    }
}

#[test]
fn the_source_keeps_its_type() {
    let error = failing!(io::Error, io::ErrorKind::BrokenPipe.into());
    assert!(error.source().unwrap().is::<io::Error>());
}

#[test]
fn a_tool_error_in_the_chain_is_used() {
    fn gone() -> ToolError {
        ToolError::not_found("No jam.")
    }

    let errors = [
        failing!(ToolError, gone()),
        failing!(anyhow::Error, gone().into()),
        failing!(anyhow::Error, anyhow::Error::new(gone()).context("secret")),
        failing!(Box<dyn Error + Send + Sync>, gone().into()),
        failing!(Box<dyn Error>, gone().into()),
        failing!(io::Error, io::Error::other(gone())),
        failing!(Local, Local(Rc::new(1), io::Error::other(gone()))),
    ];
    for error in errors {
        assert_eq!(
            (error.kind(), error.message()),
            (ErrorKind::NotFound, "No jam.")
        );
    }
}
