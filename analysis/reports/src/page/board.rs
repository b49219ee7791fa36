//! A position as a diagram.

use maud::{Markup, html};
use tafl_engine::{Move, Piece, Position, Square};

const CELL: i32 = 28;
const MARGIN: i32 = 18;

/// A position with its caption.
#[derive(Clone)]
pub struct Diagram {
    pub position: Position,
    /// The moves that led to it, which are drawn.
    pub moves: Vec<Move>,
    pub title: String,
    pub caption: Vec<String>,
}

impl Diagram {
    pub(super) fn figure(&self) -> Markup {
        html! { figure { (diagram(&self.position, &self.moves)) figcaption { b { (self.title) } @for line in &self.caption { br; (line) } } } }
    }
}

/// A position as a picture that needs no page around it. The `moves` that led to it are drawn.
pub fn board_picture(position: &Position, moves: &[Move]) -> String {
    let side = MARGIN + i32::from(position.rules().size()) * CELL;
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(side) height=(side) font-size="11" font-family="sans-serif" fill="#777" {
            (diagram(position, moves))
        }
    };
    picture.into_string()
}

/// The board, with a numbered trail for each of the `moves` that led to it.
pub(super) fn diagram(position: &Position, moves: &[Move]) -> Markup {
    let (rules, size) = (position.rules(), position.rules().size());
    let x = |square: Square| MARGIN + i32::from(square.file()) * CELL - CELL / 2;
    let y = |square: Square| i32::from(size - square.rank()) * CELL + CELL / 2;
    let side = MARGIN + i32::from(size) * CELL;
    html! {
        svg viewBox=(format!("0 0 {side} {side}")) role="img" aria-label=(position.record()) {
            @for square in Square::all(size) {
                @let fill = if rules.is_special(square) { "#b98d55" } else { "#e6cfa3" };
                rect x=(x(square) - CELL / 2) y=(y(square) - CELL / 2) width=(CELL) height=(CELL) fill=(fill) stroke="#c4a671" {}
            }
            @for (number, letter) in (1..=size).zip('a'..) {
                @let square = Square::new(number, number);
                text x=(x(square)) y=(side - 4) text-anchor="middle" { (letter) }
                text x=(MARGIN - 4) y=(y(square) + 4) text-anchor="end" { (number) }
            }
            @for (square, piece) in position.pieces() {
                @let fill = match piece { Piece::Attacker => "#332c26", Piece::Defender => "#fbf7ee", Piece::King => "#f0b429" };
                circle cx=(x(square)) cy=(y(square)) r="10.5" fill=(fill) stroke="#332c26" {}
            }
            @for (from, to) in moves.iter().map(|mv| (mv.from(), mv.to())) {
                line x1=(x(from)) y1=(y(from)) x2=(x(to)) y2=(y(to)) stroke="#c0262d" stroke-width="3" stroke-linecap="round" {}
            }
            @for (number, to) in (1..).zip(moves.iter().map(|mv| mv.to())) {
                circle cx=(x(to)) cy=(y(to)) r="6.5" fill="#c0262d" {}
                text x=(x(to)) y=(y(to) + 4) text-anchor="middle" style="fill:#fff" { (number) }
            }
        }
    }
}
