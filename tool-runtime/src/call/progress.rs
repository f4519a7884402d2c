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
