//! `tafl show`, `perft` and `variants`: looking at rules and positions.

use std::time::Instant;

use clap::{Args, value_parser};
use serde_json::json;
use tafl_console::flags::{OutputFlag, PositionFlags};
use tafl_data::PRESETS;
use tafl_engine::{Position, Rules, Winner, WrittenMove};
use tafl_records::{Result, load_rules};

pub fn strings(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// Show a position, its legal moves and its result
#[derive(Args)]
#[command(after_help = "Example:\n  tafl show --variant brandubh --moves \"d2-c2 c4-c3\"")]
pub struct Show {
    #[command(flatten)]
    position: PositionFlags,
    #[command(flatten)]
    output: OutputFlag,
}

impl Show {
    pub fn run(self) -> Result<()> {
        let game = self.position.game()?;
        let (position, last) = (game.position(), game.played().last().map(WrittenMove::from));
        let mut moves = game.legal_moves();
        moves.sort_by_key(|mv| (mv.from(), mv.to()));
        let json = json!({
            "position": position.record(),
            "side_to_move": position.side_to_move(),
            "legal_moves": strings(&moves),
            "captured": strings(last.iter().flat_map(|last| &last.captured)),
            "winner": game.ending().map_or(Winner::Unfinished, |ending| ending.winner),
            "reason": game.ending().map(|ending| ending.reason),
        });
        let last = last.map_or(String::new(), |last| format!("After {last}: "));
        let state = match game.ending() {
            Some(ending) if ending.winner == Winner::Draw => format!("a draw ({})", ending.reason),
            Some(ending) => format!("the {} have won ({})", ending.winner, ending.reason),
            None => {
                format!("{} to move, with {} legal moves", position.side_to_move(), moves.len())
            }
        };
        self.output.print(json, format_args!("{position}\n\n{}\n{last}{state}", position.record()))
    }
}

/// Count the sequences of moves of a length, leaving out rules that depend on history
#[derive(Args)]
#[command(after_help = "Example:\n  tafl perft --variant copenhagen --depth 4")]
pub struct Perft {
    /// The length in plies
    #[arg(long, value_parser = value_parser!(u8).range(..=32))]
    depth: u8,
    #[command(flatten)]
    position: PositionFlags,
    #[command(flatten)]
    output: OutputFlag,
}

impl Perft {
    pub fn run(self) -> Result<()> {
        let (mut position, started) = (self.position.game()?.position().clone(), Instant::now());
        let nodes = position.perft(self.depth.into());
        self.output
            .print(json!({ "depth": self.depth, "nodes": nodes, "seconds": started.elapsed().as_secs_f64() }), nodes)
    }
}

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
    pub fn run(self) -> Result<()> {
        let Some(name) = &self.name else { return self.list() };
        let rules = load_rules(name, &self.set)?;
        if self.opentafl {
            let (text, warnings) = rules.to_opentafl()?;
            tafl_console::warn(&warnings);
            return self.output.print(json!({ "opentafl": text, "warnings": warnings }), &text);
        }
        // Left nameless, an edited copy goes by the name of its file and is not taken for the original.
        let file = rules.to_toml().replacen("\nname = ", "\n# name = ", 1);
        self.output.print(json!(rules), file)
    }

    fn list(&self) -> Result<()> {
        let (mut text, mut variants) = (String::new(), Vec::new());
        for preset in PRESETS {
            let rules = Rules::preset(preset.name)?;
            let (name, size, summary) = (preset.name, rules.size(), preset.summary());
            text += &format!("{name:<16} {:<6} {summary}\n", format!("{size}x{size}"));
            variants.push(
                json!({ "name": name, "size": size, "position": Position::start(&rules).record(), "summary": summary }),
            );
        }
        self.output.print(json!({ "variants": variants }), text)
    }
}
