/// How a call's arguments are read.
#[derive(Debug, Clone, Copy)]
pub struct Settings {
    /// Whether mistakes that have one reading are put right.
    pub repair: bool,
    /// Whether a blank reads as omitted. On a tool that writes, that could widen the write.
    pub drop_blanks: bool,
    /// How deep the arguments may nest.
    pub max_depth: usize,
    /// How long the arguments may be.
    pub max_bytes: usize,
}

impl Settings {
    /// For a value that no model sent, and that is already parsed.
    pub(super) const STRICT: Self = Self {
        repair: false,
        drop_blanks: false,
        max_depth: 0,
        max_bytes: 0,
    };
}
