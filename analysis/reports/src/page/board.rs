//! A position as a diagram.

use maud::{Markup, html};
use tafl_engine::{Kind, Move, Piece, Position, Side, Square};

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

/// The centre of a square, in a diagram of a board of this size.
fn centre(square: Square, size: u8) -> (i32, i32) {
    (MARGIN + i32::from(square.file()) * CELL - CELL / 2, i32::from(size - square.rank()) * CELL + CELL / 2)
}

/// The board, with a numbered trail for each of the `moves` that led to it.
pub(super) fn diagram(position: &Position, moves: &[Move]) -> Markup {
    let ends = |mv: &Move| [mv.from(), mv.to()].map(|square| centre(square, position.rules().size()));
    // Clear of a special man's letter.
    let badge = |mv: &Move| {
        let [_, (x, y)] = ends(mv);
        let aside = if position.kind_on(mv.to()).is_some_and(Kind::is_special) { 9 } else { 0 };
        (x + aside, y - aside)
    };
    let trails = html! {
        @for [(x1, y1), (x2, y2)] in moves.iter().map(ends) {
            line x1=(x1) y1=(y1) x2=(x2) y2=(y2) stroke="#c0262d" stroke-width="3" stroke-linecap="round" {}
        }
        @for (number, (x, y)) in (1..).zip(moves.iter().map(badge)) {
            circle cx=(x) cy=(y) r="6.5" fill="#c0262d" {}
            text x=(x) y=(y + 4) text-anchor="middle" style="fill:#fff" { (number) }
        }
    };
    board(position, trails)
}

/// The board, with an arrow of its colour for each move that could be played on it.
pub(super) fn with_arrows(position: &Position, arrows: &[(Move, &str)]) -> Markup {
    let arrow = |(index, &(mv, colour)): (usize, &(Move, &str))| {
        let [(x1, y1), (x2, y2)] = [mv.from(), mv.to()].map(|square| centre(square, position.rules().size()));
        let across = (x2 - x1).signum();
        let down = (y2 - y1).signum();
        let length = (x2 - x1 + y2 - y1).abs();
        // Side by side, since two moves may share a line.
        let aside = 7 * index as i32 - 3;
        let place = format!(
            "matrix({across} {down} {} {across} {} {})",
            -down,
            x1 + aside * down.abs(),
            y1 + aside * across.abs()
        );
        html! { path transform=(place) d=(format!("M4 -2H{0}v-5l12 7l-12 7v-5H4z", length - 7)) fill=(colour) stroke="#fff" stroke-width="0.7" {} }
    };
    board(position, html! { @for arrow in arrows.iter().enumerate().map(arrow) { (arrow) } })
}

fn board(position: &Position, overlay: Markup) -> Markup {
    let (rules, size) = (position.rules(), position.rules().size());
    let x = |square| centre(square, size).0;
    let y = |square| centre(square, size).1;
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
            (overlay)
            @for (square, side, kind) in position.special_men() {
                @let ink = if side == Side::Attackers { "fill:#fff" } else { "fill:#332c26" };
                text x=(x(square)) y=(y(square) + 4) text-anchor="middle" font-weight="bold" style=(ink) { (kind.letter(Side::Defenders)) }
            }
            @if let Some(square) = position.berserker() {
                circle cx=(x(square)) cy=(y(square)) r="12.5" fill="none" stroke="#c0262d" stroke-width="2" {}
            }
        }
    }
}
