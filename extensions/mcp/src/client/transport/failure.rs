use crate::client::error::ClientError;

/// Why a request has no result.
pub(in crate::client) enum Failure {
    /// The process or the session was over before the request reached it, so a new one may be given it.
    Stale(ClientError),
    Final(ClientError),
}

impl From<ClientError> for Failure {
    fn from(error: ClientError) -> Self {
        Self::Final(error)
    }
}

impl Failure {
    pub(in crate::client) fn into_error(self) -> ClientError {
        let (Self::Stale(error) | Self::Final(error)) = self;
        error
    }
}
