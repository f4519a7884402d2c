use rmcp::model::ProtocolVersion;

use super::RequestContext;

/// The revisions of the protocol, as far as they differ for us, oldest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Revision {
    /// Before 2025-03-26: no audio.
    First,
    /// Before 2025-06-18: no links to resources.
    Early,
    /// Up to 2025-11-25: structured results are objects, and the server sends its own requests.
    Sessions,
    /// From 2026-07-28: any structured result, and elicitation is a kind of result.
    Stateless,
}

impl Revision {
    pub(super) fn of(rpc: &RequestContext) -> Self {
        // Versions are ISO dates, so they compare as strings.
        match rpc.protocol_version().as_ref().map(ProtocolVersion::as_str) {
            Some(date) if date >= ProtocolVersion::V_2026_07_28.as_str() => Self::Stateless,
            Some(date) if date >= ProtocolVersion::V_2025_06_18.as_str() => Self::Sessions,
            Some(date) if date < ProtocolVersion::V_2025_03_26.as_str() => Self::First,
            _ => Self::Early,
        }
    }
}
