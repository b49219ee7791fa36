//! One game's course, and the moves that turned it.

use maud::{Markup, html};
use tafl_engine::{Move, Position};

use super::board;
use crate::Page;

const PLAYED: &str = "#c0262d";
const BETTER: &str = "#0072b2";

/// A costly move.
pub struct TurningPoint {
    /// How many plies came before it.
    pub ply: usize,
    /// Before it.
    pub position: Position,
    pub played: Move,
    pub better: Move,
    pub title: String,
    /// The move played, with its captures and its mark.
    pub written: String,
    pub comment: String,
    /// The better move, and the play expected after it.
    pub line: Vec<String>,
}

/// The plot is stretched to any width, so its marks and labels are laid over it.
fn graph(scores: &[f64], last_move: usize, points: &[TurningPoint]) -> Markup {
    let plies = scores.len().saturating_sub(1).max(1);
    let outline = scores.iter().enumerate().map(|(ply, score)| format!("{ply},{:.3} ", 1.0 - score));
    let place =
        |ply: usize| format!("left:{:.1}%;top:{:.1}%", 100.0 * ply as f64 / plies as f64, 100.0 * (1.0 - scores[ply]));
    html! {
        figure.course {
            div.scale { span { "100%" } span { "50%" } span { "0%" } }
            div.plot {
                svg viewBox=(format!("0 0 {plies} 1")) preserveAspectRatio="none" role="img" aria-label="The defenders' expected score" {
                    polygon points=(format!("0,1 {}{plies},1", outline.collect::<String>())) {}
                    line x2=(plies) y1="0.5" y2="0.5" {}
                }
                @for (letter, point) in ('A'..).zip(points) { span.mark style=(place(point.ply + 1)) { (letter) } }
            }
            figcaption { "The defenders' expected score, from the start to move " (last_move) }
        }
    }
}

impl Page {
    /// `scores` are the defenders', at the start and after each ply, up to the move numbered `last_move`.
    pub fn turning_points(
        &mut self,
        title: &str,
        note: &str,
        scores: &[f64],
        last_move: usize,
        points: &[TurningPoint],
    ) {
        let body = html! {
            (graph(scores, last_move, points))
            @if points.is_empty() { p { "No move of this game is blamed." } }
            div.panels { @for (letter, point) in ('A'..).zip(points) {
                figure {
                    (board::with_arrows(&point.position, &[(point.played, PLAYED), (point.better, BETTER)]))
                    figcaption {
                        b { (letter) ". " (point.title) " " span.move { (point.written) } } br; (point.comment) br;
                        "Best play: " @for mv in &point.line { span.move { (mv) } " " }
                    }
                }
            } }
        };
        self.section(title, note, body);
    }
}
