//! What users type in flags and small files: each reader answers or refuses.
#![no_main]

use std::sync::LazyLock;

use tafl_agents::AgentSpec;
use tafl_engine::Rules;
use tafl_files::Text;
use tafl_records::{Shard, Span, with_overrides};

static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::preset("brandubh").unwrap());
static DESK: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes) {
        let _ = text.parse::<AgentSpec>();
        let _ = text.parse::<tafl_analysis::Sprt>();
        let _ = text.parse::<tafl_formats::NamedColumn>();
        let _ = text.parse::<Shard>();
        let _ = text.parse::<Span>();
        let _ = with_overrides(&RULES, &[text.to_owned()]);
    }
    let path = DESK.path().join("file");
    std::fs::write(&path, bytes).unwrap();
    let _ = tafl_formats::read_suite(&path, &RULES);
    let _ = tafl_trainer::Recipe::load(Some(&path));
    let _ = tafl_lab::Experiment::load(&path, &DESK.path().join("out"));
    if let Ok(text) = Text::open(&path) {
        let _ = tafl_reviews::PuzzleTable::read(&path, text, |_| Ok(RULES.clone()));
    }
});
