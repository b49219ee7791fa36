//! Text files as people save them: with a byte-order mark, in UTF-16, with any line ending.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

const MAX_SETTINGS_BYTES: u64 = 1 << 20;

pub(crate) fn open_decoded(path: &Path) -> Result<impl Read + Send + use<>> {
    let file = File::open(path).map_err(Error::io(path))?;
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file))
}

/// Reads a small text file, such as a rules file, as UTF-8 with plain line endings.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    open_decoded(path)?.take(MAX_SETTINGS_BYTES + 1).read_to_end(&mut bytes).map_err(Error::io(path))?;
    if bytes.len() as u64 > MAX_SETTINGS_BYTES {
        return Err(Error::input(path.display(), "a settings file is at most 1 MB"));
    }
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n");
    // Word processors and web pages put in no-break spaces, and DOS an end-of-file mark.
    Ok(text.replace('\u{a0}', " ").trim_end_matches('\u{1a}').to_owned())
}

/// Reads a TOML file whose `format`, if it has one, is at most `newest_format`.
pub fn read_toml<T: DeserializeOwned>(path: &Path, newest_format: u32) -> Result<T> {
    let text = read_text(path)?;
    let located = |error: toml::de::Error| {
        let line =
            text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count() + 1;
        Error::input(format_args!("{}:{line}", path.display()), error.message())
    };
    let table: toml::Table = text.parse().map_err(located)?;
    match table.get("format").and_then(toml::Value::as_integer) {
        Some(format) if format > newest_format.into() => Err(Error::input(
            path.display(),
            format_args!("format {format} needs a newer tafl; this one reads up to {newest_format}"),
        )),
        _ => toml::from_str(&text).map_err(located),
    }
}
