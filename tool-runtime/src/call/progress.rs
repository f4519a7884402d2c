/// How far a tool has come. It is for the person who waits; the model never sees it.
#[derive(Debug, Clone, PartialEq)]
pub struct Progress {
    done: f64,
    total: Option<f64>,
    message: Option<String>,
}

impl Progress {
    /// This much is done, in any unit. It should grow from one report to the next.
    pub fn new(done: impl Into<f64>) -> Self {
        Self {
            done: done.into(),
            total: None,
            message: None,
        }
    }

    /// As [`new`](Self::new), for a count such as a `usize`. One that is no `u64` reads as zero.
    pub fn from_count(done: impl TryInto<u64>) -> Self {
        Self::new(done.try_into().unwrap_or(0) as f64)
    }

    /// As [`with_total`](Self::with_total), for a count. One that is no `u64` leaves the total unknown.
    #[must_use]
    pub fn with_total_count(mut self, total: impl TryInto<u64>) -> Self {
        self.total = total.try_into().ok().map(|total| total as f64);
        self
    }

    /// Sets how much there is in all.
    #[must_use]
    pub fn with_total(mut self, total: impl Into<f64>) -> Self {
        self.total = Some(total.into());
        self
    }

    /// Says what is being done.
    #[must_use]
    pub fn with_message(mut self, message: impl Into<String>) -> Self {
        self.message = Some(message.into());
        self
    }

    /// How much is done.
    pub fn done(&self) -> f64 {
        self.done
    }

    /// How much there is in all.
    pub fn total(&self) -> Option<f64> {
        self.total
    }

    /// What is being done.
    pub fn message(&self) -> Option<&str> {
        self.message.as_deref()
    }
}
