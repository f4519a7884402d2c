//! A position in text that may still be arriving.

/// Every look at the end of the text is recorded, so that a reader needs no states of its own: a
/// stream throws away what was decided at the end, and reads again when more has come.
#[derive(Debug)]
pub(super) struct Cursor<'t> {
    text: &'t str,
    pub(super) at: usize,
    /// Whether more text could have changed an answer.
    pub(super) hit_end: bool,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self {
            text,
            at: 0,
            hit_end: false,
        }
    }

    pub(super) fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    pub(super) fn take(&mut self, length: usize) -> &'t str {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    /// Fails because the text ended too soon.
    pub(super) fn cut_off<T>(&mut self) -> Option<T> {
        (self.at, self.hit_end) = (self.text.len(), true);
        None
    }

    pub(super) fn next_char(&mut self) -> Option<char> {
        let next = self.rest().chars().next().or_else(|| self.cut_off())?;
        self.at += next.len_utf8();
        Some(next)
    }

    /// Skips white space, and gives the character after it.
    pub(super) fn peek(&mut self) -> Option<char> {
        self.space();
        self.rest().chars().next()
    }

    pub(super) fn sees(&mut self, literal: &str) -> bool {
        let found = self.rest().starts_with(literal);
        self.hit_end |= !found && literal.starts_with(self.rest());
        found
    }

    pub(super) fn eat(&mut self, literal: &str) -> bool {
        let found = self.sees(literal);
        if found {
            self.at += literal.len();
        }
        found
    }

    /// As `eat`, after any white space.
    pub(super) fn token(&mut self, literal: &str) -> bool {
        self.space();
        self.eat(literal)
    }

    pub(super) fn expect(&mut self, literal: &str) -> Option<()> {
        self.token(literal).then_some(())
    }

    pub(super) fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'t str {
        let end = self.rest().find(|next| !wanted(next));
        self.hit_end |= end.is_none();
        self.take(end.unwrap_or(self.rest().len()))
    }

    pub(super) fn space(&mut self) -> &'t str {
        self.take_while(char::is_whitespace)
    }

    /// The name of a tool or a parameter, after any white space.
    pub(super) fn name(&mut self) -> Option<&'t str> {
        self.space();
        Some(self.take_while(is_in_name)).filter(|name| !name.is_empty())
    }

    /// The text before the next `closer`, which is skipped too.
    pub(super) fn until(&mut self, closer: &str) -> Option<&'t str> {
        let length = self.rest().find(closer).or_else(|| self.cut_off())?;
        Some(&self.take(length + closer.len())[..length])
    }

    /// Runs `read`, and goes back if it fails.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let found = read(self);
        if found.is_none() {
            self.at = start;
        }
        found
    }

    /// Reads items with commas between them, up to and including `closer`.
    pub(super) fn list<T>(
        &mut self,
        closer: &str,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.token(closer) {
            items.push(item(self)?);
            if !self.token(",") {
                self.expect(closer)?;
                break;
            }
        }
        Some(items)
    }
}

pub(super) fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || "_-./:$@".contains(character)
}
