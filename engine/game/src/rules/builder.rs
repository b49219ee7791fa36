//! From a preset, a rules file or a rules string, through overrides, to checked rules.

use tafl_presets::{PRESETS, Preset};
use toml::Value;
use toml::de::{DeTable, DeValue};

use super::spec::Spec;
use super::{Rules, opentafl};
use crate::Error;
use crate::error::{excerpt, fail};

/// The newest version of the rules file.
pub(super) const FORMAT: u32 = 2;

/// A rules file that is valid TOML; [`RulesBuilder::apply`] checks its keys.
#[derive(Debug)]
struct RulesFile {
    origin: String,
    base: Option<String>,
    /// Line, dotted key and value.
    entries: Vec<(usize, String, Value)>,
}

impl RulesFile {
    /// Reads the text of a rules file. Messages call it `origin`.
    fn parse(text: &str, origin: &str) -> Result<RulesFile, Error> {
        let line_at = |offset: usize| text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        let syntax = |error: toml::de::Error| {
            let line = line_at(error.span().map_or(0, |span| span.start));
            let shown = excerpt(text.lines().nth(line - 1).unwrap_or_default().trim());
            let plainly = || Error::new(format!("{} in `{shown}`", error.message()));
            Error::for_unquoted_words(&shown).unwrap_or_else(plainly).at(format_args!("{origin}:{line}"))
        };
        let mut found = Vec::new();
        flatten("", DeTable::parse(text).map_err(syntax)?.get_ref(), &text.parse().map_err(syntax)?, &mut found);
        if found.len() > 1000 {
            fail!("{origin}: a rules file has at most 1000 keys");
        }
        let mut file = RulesFile { origin: origin.to_owned(), base: None, entries: Vec::new() };
        for (offset, key, value) in found {
            let line = line_at(offset);
            match (key.to_lowercase().as_str(), &value) {
                ("base", Value::String(base)) => file.base = Some(base.clone()),
                ("base", _) => {
                    fail!("{origin}:{line}: `base` names a preset or a rules file, in quotes")
                }
                ("format", &Value::Integer(format @ 1..)) => {
                    Error::check_format(format, FORMAT).map_err(|error| error.at(format_args!("{origin}:{line}")))?
                }
                ("format", _) => fail!("{origin}:{line}: `format` is a whole number, such as {FORMAT}"),
                _ => file.entries.push((line, key, value)),
            }
        }
        Ok(file)
    }
}

/// Lists the values under dotted keys, each with the offset of its key in the text.
fn flatten(prefix: &str, spans: &DeTable, values: &toml::Table, found: &mut Vec<(usize, String, Value)>) {
    for (key, spanned) in spans {
        let name = format!("{prefix}{}", key.get_ref());
        match (spanned.get_ref(), &values[key.get_ref().as_ref()]) {
            (DeValue::Table(spans), Value::Table(values)) => flatten(&format!("{name}."), spans, values, found),
            (_, value) => found.push((key.span().start, name, value.clone())),
        }
    }
}

/// Rules being put together. Only [`RulesBuilder::build`] asks whether they can be played.
///
/// ```
/// let mut builder = tafl_engine::RulesBuilder::preset("tablut")?;
/// builder.set("king.armed", "no")?;
/// assert_eq!(builder.build()?.size(), 9);
/// # Ok::<(), tafl_engine::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct RulesBuilder(pub(super) Spec);

impl RulesBuilder {
    /// Starts from a preset.
    pub fn preset(name: &str) -> Result<RulesBuilder, Error> {
        let Some(preset) = Preset::named(name) else {
            let error = Error::new(format!("unknown variant `{}`; `tafl variants` lists the presets", excerpt(name)));
            return Err(error.suggesting(name, PRESETS.iter().map(|preset| preset.name)));
        };
        let mut builder = RulesBuilder::from_toml(preset.text, preset.name)?;
        builder.0.name = preset.name.to_owned();
        builder.0.given.clear();
        Ok(builder)
    }

    /// Starts from an OpenTafl rules string.
    pub fn opentafl(rules_string: &str) -> Result<RulesBuilder, Error> {
        opentafl::read(rules_string).map(RulesBuilder).map_err(|error| error.at("rules string"))
    }

    /// Starts from the text of a rules file whose `base`, if it has one, is a preset.
    pub fn from_toml(text: &str, origin: &str) -> Result<RulesBuilder, Error> {
        let file = RulesFile::parse(text, origin)?;
        let mut builder = file.base.as_deref().map_or(Ok(RulesBuilder::default()), RulesBuilder::preset)?;
        builder.apply(&file)?;
        Ok(builder)
    }

    /// Starts from the text of any rules file. `find_base` gives whatever its `base` names, and the
    /// rules are called `name` unless the file names them.
    pub fn from_toml_with_base<E: From<Error>>(
        text: &str,
        origin: &str,
        name: &str,
        find_base: impl FnOnce(&str) -> Result<RulesBuilder, E>,
    ) -> Result<RulesBuilder, E> {
        let file = RulesFile::parse(text, origin)?;
        let mut builder = file.base.as_deref().map(find_base).transpose()?.unwrap_or_default();
        builder.rename(name);
        builder.apply(&file)?;
        Ok(builder)
    }

    /// Overrides every key that `file` sets.
    fn apply(&mut self, file: &RulesFile) -> Result<(), Error> {
        for (line, key, value) in &file.entries {
            self.0.set(key, value).map_err(|error| error.at(format_args!("{}:{line}", file.origin)))?;
        }
        // A file with no base may have been printed whole, so only what it changes counts as chosen.
        let defaults = Spec::default().entries();
        let entries = self.0.entries();
        let is_default = |key: &String| entries.iter().any(|entry| entry.0 == *key && defaults.contains(entry));
        let keys = file.entries.iter().map(|entry| entry.1.to_lowercase());
        self.0.given.extend(keys.filter(|key| file.base.is_some() || !is_default(key)));
        Ok(())
    }

    /// Overrides one key. The value is TOML, in which words need no quotes.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        self.0.given.insert(key.trim().to_lowercase());
        self.0.set(key.trim(), &value.trim().parse().unwrap_or_else(|_| Value::from(value.trim())))
    }

    /// The name that the rules will have.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Gives the rules a name.
    pub fn rename(&mut self, name: &str) {
        self.0.name = name.chars().filter(|c| !c.is_control()).take(200).collect();
    }

    /// Checks that the rules can be played, and compiles them.
    pub fn build(self) -> Result<Rules, Error> {
        Rules::compile(self.0)
    }
}
