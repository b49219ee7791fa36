//! What is wrong with something that a user wrote.

use std::fmt::Display;

/// Rules, a position or a move that cannot be used, and why, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    /// An error with this message.
    pub fn new(message: impl Into<String>) -> Error {
        Error(message.into())
    }

    /// The same error, opened by the place where it was found.
    #[doc(hidden)]
    pub fn at(self, place: impl Display) -> Error {
        Error(format!("{place}: {}", self.0))
    }
}

macro_rules! fail {
    ($($message:tt)*) => { return Err($crate::Error::new(format!($($message)*))) };
}
pub(crate) use fail;

/// A line to append to a message, naming the known word nearest to `typed`; empty if none is near.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed = excerpt(typed).to_lowercase();
    known
        .into_iter()
        .map(|word| (strsim::jaro_winkler(&typed, word), word))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(String::new(), |(_, word)| format!("\n  did you mean `{word}`?"))
}

/// As much of a user's text as is worth quoting back.
pub(crate) fn excerpt(text: &str) -> String {
    let mut shown: String = text.chars().take(60).filter(|c| !c.is_control()).collect();
    if text.chars().nth(60).is_some() {
        shown.push('…');
    }
    shown
}
