//! Tables in which each row has an estimate, drawn with its interval.

use maud::{Markup, html};

use crate::{Finding, Page};

const WIDTH: f64 = 260.0;
const HEIGHT: f64 = 22.0;
/// So that the dot of a score of 0 or 100% lies wholly on the scale.
const INSET: f64 = 8.0;

/// What the estimates of a table measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// The defenders' score.
    Score,
    /// A share that favours neither side.
    Share,
    /// A change in that score.
    Change,
    /// A change in some other share, which favours neither side.
    Shift,
    /// A rating.
    Elo,
}

/// A row of such a table.
#[derive(Clone, Debug)]
pub struct Estimate {
    /// Its first cell.
    pub label: String,
    /// A file that the label leads to, from the page's folder.
    pub link: Option<String>,
    /// The estimate and its bounds, which are drawn next.
    pub value: [Option<f64>; 3],
    /// The rest of its cells.
    pub cells: Vec<String>,
}

struct Scale {
    centre: f64,
    reach: f64,
}

impl Scale {
    fn x(&self, value: f64) -> f64 {
        (10.0 * (WIDTH / 2.0 + (WIDTH / 2.0 - INSET) * (value - self.centre) / self.reach)).round() / 10.0
    }

    fn bar(&self, axis: Axis, value: [Option<f64>; 3]) -> Markup {
        let middle = HEIGHT / 2.0;
        let fair = [Finding::FAIR.low, Finding::FAIR.high].map(|score| self.x(score));
        html! {
            svg viewBox=(format!("0 0 {WIDTH} {HEIGHT}")) aria-hidden="true" {
                rect width=(WIDTH) height=(HEIGHT) fill="#f6f4ef" {}
                @if axis == Axis::Score { rect x=(fair[0]) width=(fair[1] - fair[0]) height=(HEIGHT) fill="#dcefdc" {} }
                line x1=(WIDTH / 2.0) x2=(WIDTH / 2.0) y2=(HEIGHT) stroke="#999" {}
                @if let [Some(value), Some(low), Some(high)] = value {
                    g class=(if matches!(axis, Axis::Share | Axis::Shift | Axis::Elo) { "draw" } else if low > self.centre { "defenders" } else if high < self.centre { "attackers" } else { "draw" }) {
                        rect x=(self.x(value).min(WIDTH / 2.0)) y="3" width=((self.x(value) - WIDTH / 2.0).abs()) height=(HEIGHT - 6.0) opacity=(if axis == Axis::Share { "0" } else { "0.15" }) {}
                        rect x=(self.x(low)) y=(middle - 1.5) width=(self.x(high) - self.x(low)) height="3" {}
                        circle cx=(self.x(value)) cy=(middle) r="4.5" {}
                    }
                }
            }
        }
    }
}

impl Page {
    /// A table of estimates. `columns` names the label and the cells.
    pub fn estimates(&mut self, title: &str, note: &str, columns: &[&str], axis: Axis, rows: &[Estimate]) {
        let furthest = rows.iter().flat_map(|row| row.value).flatten().map(f64::abs).fold(0.1, f64::max);
        let scale = match axis {
            Axis::Score | Axis::Share => Scale { centre: 0.5, reach: 0.5 },
            Axis::Change | Axis::Shift => Scale { centre: 0.0, reach: (10.0 * furthest).ceil() / 10.0 },
            Axis::Elo => Scale { centre: 0.0, reach: (furthest / 50.0).ceil() * 50.0 },
        };
        let (unit, [down, up]) = match axis {
            Axis::Score | Axis::Change => (100.0, [" attackers", " defenders"]),
            Axis::Share => (100.0, ["%", "%"]),
            Axis::Shift => (100.0, [" rarer", " commoner"]),
            Axis::Elo => (1.0, [" weaker", " stronger"]),
        };
        let ticks = [(-1.0, "start", down), (0.0, "middle", ""), (1.0, "end", up)];
        let table = html! {
            div.scroll { table {
                thead { tr {
                    th { (columns[0]) }
                    th { svg viewBox=(format!("0 0 {WIDTH} 14")) {
                        @for (end, anchor, side) in ticks {
                            @let value = scale.centre + end * scale.reach;
                            text x=(scale.x(value)) y="11" text-anchor=(anchor) { (format!("{:.0}{side}", unit * value)) }
                        }
                    } }
                    @for column in &columns[1..] { th { (column) } }
                } }
                tbody { @for row in rows { tr {
                    th scope="row" { @if let Some(link) = &row.link { a href=(link) { (row.label) } } @else { (row.label) } }
                    td { (scale.bar(axis, row.value)) }
                    @for cell in &row.cells { td { (cell) } }
                } } }
            } }
        };
        self.section(title, note, table);
    }
}
