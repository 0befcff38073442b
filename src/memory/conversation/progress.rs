//! How far a conversation has gone.

#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// Messages from the person.
    pub turns: u32,
    /// Messages from anyone.
    pub messages: u32,
}

impl Progress {
    pub fn add(&mut self, more: Self) {
        self.turns = self.turns.saturating_add(more.turns);
        self.messages = self.messages.saturating_add(more.messages);
    }

    pub fn subtract(&mut self, less: Self) {
        self.turns = self.turns.saturating_sub(less.turns);
        self.messages = self.messages.saturating_sub(less.messages);
    }
}
