//! Why a response ended.

/// Why the model stopped, which decides what a loop does next.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopReason {
    /// It has finished, and made no call. Its text may be empty.
    Answer,
    /// It waits for results. [`Wire::calls`](crate::Wire::calls) leaves out the calls to tools that
    /// the application declared by other means, and the application answers those.
    Calls,
    /// The API paused a long turn. Add the [`reply`](crate::Wire::reply) and ask again, to let it go on.
    Paused,
    /// The model declined, or a filter stopped it. None of its calls may run.
    Refused,
    /// It made no call, and reached a limit before the end of its text.
    CutOff,
    /// It made no call, but its text has what looks like one, which cannot be read or is cut off. Add
    /// the [`reply`](crate::Wire::reply), then [`unread_call`](crate::Wire::unread_call) as the user's
    /// message, and ask again. It never comes under [`Calling::Native`](crate::Calling::Native).
    UnreadCall,
}
