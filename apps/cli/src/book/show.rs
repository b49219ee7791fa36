//! `tafl book show`.

use clap::Args;
use serde_json::{Value, json};
use tafl_books::{Listed, Selection, main_lines};
use tafl_console::Answer;
use tafl_console::flags::{MovesFlags, OutputFlag};
use tafl_formats::Branch;
use tafl_records::Result;

use super::{BookFlags, TreeFlags};

/// Print the moves of a position, or the main lines as a tree
#[derive(Args)]
#[command(after_help = "Example:\n  tafl book show brandubh --moves d2-c2 --tree")]
#[command(mut_arg("lines", |flag| flag.requires("tree")), mut_arg("max_plies", |flag| flag.requires("tree")))]
pub struct Show {
    #[command(flatten)]
    book: BookFlags,
    #[command(flatten)]
    position: MovesFlags,
    /// Follow the best moves on
    #[arg(long)]
    tree: bool,
    #[command(flatten)]
    shape: TreeFlags,
    #[command(flatten)]
    output: OutputFlag,
}

fn tree_json(branches: &[Branch<Listed>]) -> Vec<Value> {
    let branch_json = |branch: &Branch<Listed>| {
        let mut json = json!(branch.note);
        json["replies"] = json!(tree_json(&branch.replies));
        json
    };
    branches.iter().map(branch_json).collect()
}

fn tree_text(branches: &[Branch<Listed>], indent: &str) -> String {
    let branch_text = |branch: &Branch<Listed>| {
        format!(
            "{indent}{:<9} {}\n{}",
            branch.note.mv,
            branch.note.describe(),
            tree_text(&branch.replies, &format!("{indent}  "))
        )
    };
    branches.iter().map(branch_text).collect()
}

impl Show {
    pub fn run(self) -> Result<Answer> {
        let book = self.book.open()?;
        let game = self.position.game(book.rules())?;
        let whole = self.shape.selection();
        let selection = if self.tree { whole } else { Selection { plies: 1, lines: usize::MAX, ..whole } };
        let first = if selection.by_popularity { "most played" } else { "best" };
        let (position, name) = (game.position(), book.rules().name());
        let tree = main_lines(&book, position, selection);
        let side = position.side_to_move();
        let only = selection.side.map_or(String::new(), |side| format!(" The {side} get only their best move."));
        let text = match tree.is_empty() {
            true => format!("This position of {name} is not in the book."),
            false => format!(
                "{name}, {side} to move, {first} first.{only} Values and scores are the defenders'.\n{}",
                tree_text(&tree, "")
            ),
        };
        self.output.answer(
            json!({ "variant": name, "position": position.record(), "side_to_move": side, "moves": tree_json(&tree) }),
            text,
        )
    }
}
