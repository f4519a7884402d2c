use rmcp::model::ProtocolVersion;

use super::Exchange;

/// The revisions of the protocol, as far as they differ for us, oldest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Revision {
    /// Before 2025-06-18: no links to resources.
    Early,
    /// Up to 2025-11-25: structured results are objects, and the server sends its own requests.
    Sessions,
    /// From 2026-07-28: any structured result, and a question is a kind of result.
    Stateless,
}

impl Revision {
    pub(super) fn of(exchange: &Exchange) -> Self {
        let version = exchange.protocol_version();
        // Versions are ISO dates.
        let since = |first: ProtocolVersion| {
            version
                .as_ref()
                .is_some_and(|version| version.as_str() >= first.as_str())
        };
        if since(ProtocolVersion::V_2026_07_28) {
            Self::Stateless
        } else if since(ProtocolVersion::V_2025_06_18) {
            Self::Sessions
        } else {
            Self::Early
        }
    }
}
