//! What tafl adds to an `.otg` file so that it can read it back whole. OpenTafl keeps tags that it
//! does not know, and ignores them.

use tafl_engine::{Error, Position, Rules, RulesBuilder};
use toml::Value;

/// The tag with the exact rules, which a rules string cannot always state.
pub(crate) const RULES: &str = "tafl-rules";

/// OpenTafl ends a tag at its first `]`.
pub(crate) fn escape(value: &str) -> String {
    value.replace("%5", "%255").replace('[', "%5B").replace(']', "%5D").replace(char::is_control, " ")
}

pub(crate) fn unescape(value: &str) -> String {
    value.replace("%5B", "[").replace("%5D", "]").replace("%255", "%5")
}

fn add_settings(key: &str, value: &Value, text: &mut String) {
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match value {
        Value::Table(table) => {
            table.iter().for_each(|(name, value)| add_settings(&format!("{key}.{name}"), value, text))
        }
        Value::Array(items) => *text += &format!("{key}={} ", items.iter().map(word).collect::<Vec<_>>().join(",")),
        value => *text += &format!("{key}={} ", word(value)),
    }
}

/// A preset's name, or else every key as `--set` takes it. The name comes last, as it may hold spaces.
pub(crate) fn write_rules(rules: &Rules) -> Result<String, Error> {
    if Rules::preset(rules.name()).is_ok_and(|preset| preset == *rules && preset.name() == rules.name()) {
        return Ok(rules.name().to_owned());
    }
    let table = toml::Table::try_from(rules).map_err(|error| Error::new(error.to_string()))?;
    let mut text = format!("board={} ", Position::start(rules).record());
    for (key, value) in table.iter().filter(|(key, _)| !["format", "name", "board"].contains(&key.as_str())) {
        add_settings(key, value, &mut text);
    }
    Ok(format!("{text}name={}", rules.name()))
}

pub(crate) fn read_rules(text: &str) -> Result<Rules, Error> {
    let Some((settings, name)) = text.split_once(" name=") else { return Rules::preset(text) };
    let mut builder = RulesBuilder::default();
    for setting in settings.split_whitespace() {
        let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
        builder.set(key, value)?;
    }
    builder.rename(name);
    // Built again, since nobody chose these keys and none deserves a warning.
    builder.build()?.to_builder().build()
}
