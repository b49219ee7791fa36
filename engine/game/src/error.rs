//! What is wrong with something that a user wrote.

use std::fmt::Display;

/// Rules, a position or a move that cannot be used, and why, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    /// For a line of TOML such as `king.armed = no`, which its parser takes for a bad number, or with a word
    /// processor's quotes.
    #[doc(hidden)]
    pub fn for_unquoted_words(line: &str) -> Option<Error> {
        let value = line.split_once('=')?.1.split('#').next()?.trim();
        if value.contains(['“', '”', '„', '‘', '’']) && value.parse::<toml::Value>().is_err() {
            return Some(Error::new(format!(
                "the quotes in `{}` are curly; type plain ones, \"",
                excerpt(line.trim())
            )));
        }
        let is_words = value.starts_with(char::is_alphabetic) && value.parse::<toml::Value>().is_err();
        is_words.then(|| {
            Error::new(format!("words need quotes in `{}`; write \"{}\"", excerpt(line.trim()), excerpt(value)))
        })
    }

    /// An error with this message.
    pub fn new(message: impl Into<String>) -> Error {
        Error(message.into())
    }

    /// The same error, opened by the place where it was found.
    pub fn at(self, place: impl Display) -> Error {
        Error(format!("{place}: {}", self.0))
    }

    /// The same error, closed by the known word that is nearest to `typed`, if any is near.
    pub fn suggesting<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
        let typed = excerpt(typed).to_lowercase();
        let likenesses = known.into_iter().map(|word| (strsim::jaro_winkler(&typed, word), word));
        match likenesses.filter(|(likeness, _)| *likeness > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, word)) => Error(format!("{}\n  did you mean `{word}`?", self.0)),
            None => self,
        }
    }

    /// Refuses a file whose format is past the newest that this program reads.
    #[doc(hidden)]
    pub fn check_format(format: i64, newest: u32) -> Result<(), Error> {
        if format > newest.into() {
            return Err(Error(format!("format {format} needs a newer tafl; this one reads up to {newest}")));
        }
        Ok(())
    }
}

macro_rules! fail {
    ($($message:tt)*) => { return Err($crate::Error::new(format!($($message)*))) };
}
pub(crate) use fail;

/// As much of a user's text as is worth quoting back.
pub(crate) fn excerpt(text: &str) -> String {
    let mut shown: String = text.chars().take(60).filter(|c| !c.is_control()).collect();
    if text.chars().nth(60).is_some() {
        shown.push('…');
    }
    shown
}
