//! What `--variant` and `--set` name.

use std::path::Path;

use tafl_engine::{Rules, RulesBuilder};
use tafl_presets::Preset;

use crate::{Error, Result};
use tafl_files::read_text;

const MAX_BASES: usize = 16;

/// The rules of a preset, a rules file, its keys as JSON or an OpenTafl rules string, after overrides of
/// the form `key=value`. Overrides become part of the name, so that tables tell the variants apart.
pub fn load_rules(variant: &str, overrides: &[String]) -> Result<Rules> {
    let builder = resolve(variant.trim(), Path::new(""), 0)?;
    build(builder, overrides, Path::new(variant).is_file().then_some(variant))
}

/// The same for rules that a run, a book or a game's file has given.
pub fn with_overrides(rules: &Rules, overrides: &[String]) -> Result<Rules> {
    if overrides.is_empty() { Ok(rules.clone()) } else { build(rules.to_builder(), overrides, None) }
}

fn build(mut builder: RulesBuilder, overrides: &[String], file: Option<&str>) -> Result<Rules> {
    let mut name = builder.name().to_owned();
    for text in overrides {
        let flag = format!("--set {:.80}", text.escape_debug().to_string());
        let (key, value) = text.split_once('=').ok_or_else(|| Error::input(&flag, "it should be key=value"))?;
        builder.set(key, value).map_err(|error| error.at(flag))?;
        name += &format!(" {}={}", key.trim(), value.trim());
    }
    if !overrides.iter().any(|text| text.trim_start().starts_with("name")) {
        builder.rename(&name);
    }
    Ok(builder.build().map_err(|error| error.at(file.unwrap_or(&name)))?)
}

fn resolve(variant: &str, folder: &Path, depth: usize) -> Result<RulesBuilder> {
    if variant.trim_start_matches("rules").trim_start_matches([':', ' ']).starts_with("dim:") {
        return Ok(RulesBuilder::opentafl(variant)?);
    }
    if variant.starts_with('{') && !folder.join(variant).is_file() {
        const ORIGIN: &str = "the rules in JSON";
        let keys: toml::Table = serde_json::from_str(variant).map_err(|error| Error::input(ORIGIN, error))?;
        return Ok(RulesBuilder::from_toml(&keys.to_string(), ORIGIN)?);
    }
    let path = folder.join(variant);
    let is_unknown = Preset::named(variant).is_none() && !path.is_file();
    // File managers hide the ending, and Notepad adds one of its own.
    let with_ending = [".toml", ".txt", ".toml.txt"].map(|ending| format!("{variant}{ending}"));
    if let Some(meant) = with_ending.iter().find(|name| is_unknown && folder.join(name).is_file()) {
        return Err(Error::input(variant, format_args!("there is no such preset or file\n  did you mean `{meant}`?")));
    }
    let looks_like_path = variant.trim_end_matches('.').contains(['/', '\\', '.']) || path.is_file();
    if Preset::named(variant).is_some() || !looks_like_path {
        return Ok(RulesBuilder::preset(variant)?);
    }
    if depth == MAX_BASES {
        return Err(Error::input(
            path.display(),
            format_args!("`base` goes round in a circle, or more than {MAX_BASES} files deep"),
        ));
    }
    let origin = path.display().to_string();
    let find_base = |base: &str| match resolve(base, path.parent().unwrap_or(folder), depth + 1) {
        Err(error) if depth == 0 => Err(Error::input(format_args!("{origin}: `base`"), error)),
        base => base,
    };
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    RulesBuilder::from_toml_with_base(&read_text(&path)?, &origin, &name, find_base)
}
