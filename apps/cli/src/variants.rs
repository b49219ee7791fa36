//! `tafl variants`.

use clap::Args;
use serde_json::json;
use tafl_console::Answer;
use tafl_console::flags::OutputFlag;
use tafl_engine::{Position, Rules};
use tafl_presets::PRESETS;
use tafl_records::{Result, load_rules};

/// List the presets, or print one as a rules file to edit
#[derive(Args)]
#[command(after_help = "Example:\n  tafl variants tablut > my-rules.toml")]
pub struct Variants {
    /// A preset's name, a rules file or an OpenTafl rules string
    name: Option<String>,
    /// Override a key of the rules; may be repeated
    #[arg(long, value_name = "KEY=VALUE", requires = "name")]
    set: Vec<String>,
    /// Print it as an OpenTafl rules string
    #[arg(long, requires = "name")]
    opentafl: bool,
    #[command(flatten)]
    output: OutputFlag,
}

impl Variants {
    pub fn run(self) -> Result<Answer> {
        let Some(name) = &self.name else { return self.list() };
        let rules = load_rules(name, &self.set)?;
        tafl_console::warn(rules.warnings());
        if self.opentafl {
            let (text, warnings) = rules.to_opentafl()?;
            tafl_console::warn(&warnings);
            return self.output.answer(json!({ "opentafl": text, "warnings": warnings }), &text);
        }
        // Left nameless, an edited copy goes by the name of its file and is not taken for the original.
        let file = rules.to_toml_for_editing().replacen("\nname = ", "\n# name = ", 1);
        self.output.answer(json!(rules), file)
    }

    fn list(&self) -> Result<Answer> {
        let (mut text, mut variants) = (String::new(), Vec::new());
        for preset in PRESETS {
            let rules = Rules::preset(preset.name)?;
            let name = preset.name;
            let size = rules.size();
            let summary = preset.summary();
            text += &format!("{name:<16} {:<6} {summary}\n", format!("{size}x{size}"));
            variants.push(
                json!({ "name": name, "size": size, "position": Position::start(&rules).record(), "summary": summary }),
            );
        }
        self.output.answer(json!({ "variants": variants }), text)
    }
}
