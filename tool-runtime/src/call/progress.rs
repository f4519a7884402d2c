/// A running tool's progress report. It is for the person who waits, and the model never sees it.
///
/// The tool sends it with [`CallInfo::report`](crate::CallInfo::report), and the application receives it through
/// [`Call::with_progress`](crate::Call::with_progress).
///
/// ```
/// # use tool_runtime::Progress;
/// let files = ["a.txt", "b.txt", "c.txt"];
/// let progress = Progress::from_count(1).with_total_count(files.len()).with_message("Copying");
/// assert_eq!((progress.done(), progress.total()), (1.0, Some(3.0)));
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Progress {
    done: f64,
    total: Option<f64>,
    message: Option<String>,
}

impl Progress {
    /// A report that this much is done, in any unit. The amount should grow from one report to the next.
    pub fn new(done: impl Into<f64>) -> Self {
        Self {
            done: done.into(),
            total: None,
            message: None,
        }
    }

    /// Like [`new`](Self::new), for an integer such as a `usize`. A value that does not fit a `u64` becomes zero.
    pub fn from_count(done: impl TryInto<u64>) -> Self {
        Self::new(done.try_into().unwrap_or(0) as f64)
    }

    /// Like [`with_total`](Self::with_total), for an integer such as a `usize`. A value that does not fit a `u64`
    /// leaves the total unknown.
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
