//! Reports: single pages of HTML that need no other file, and run no script.

mod board;
mod estimates;
mod games;
mod runs;
mod turning_points;

pub use board::{Diagram, board_picture};
pub use estimates::{Axis, Estimate};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use tafl_engine::{Position, Rules};
use tafl_records::Result;
pub use turning_points::TurningPoint;

use crate::{Panel, Provenance, Rung, line_chart, percent, score_text};

/// A report, written from top to bottom. All text is escaped.
pub struct Page {
    title: String,
    sections: Vec<Markup>,
}

/// Text whose flags are set as code, since a browser would break a line after their dashes.
fn prose(text: &str) -> Markup {
    html! { @for word in text.split_inclusive(' ') { @if word.starts_with("--") { code { (word.trim_end()) } " " } @else { (word) } } }
}

impl Page {
    /// What a folder's report is called.
    pub const FILE: &str = "report.html";

    /// An empty page.
    pub fn new(title: &str) -> Page {
        Page { title: title.to_owned(), sections: Vec::new() }
    }

    fn section(&mut self, title: &str, note: &str, body: Markup) {
        self.sections.push(html! { section { h2 { (title) } @if !note.is_empty() { p.note { (note) } } (body) } });
    }

    /// The start position, beside a headline and its reasons.
    pub fn verdict(&mut self, rules: &Rules, headline: &str, paragraphs: &[String]) {
        self.sections.push(html! {
            section.verdict {
                figure {
                    (board::diagram(&Position::start(rules), &[]))
                    figcaption { (rules.name()) ": the " (rules.first()) " start" }
                }
                div { h2 { (headline) } @for paragraph in paragraphs { p { (prose(paragraph)) } } }
            }
        });
    }

    /// A list of things to bear in mind, if there are any.
    pub fn cautions(&mut self, cautions: &[String]) {
        if !cautions.is_empty() {
            self.section(
                "Bear in mind",
                "",
                html! { ul.cautions { @for caution in cautions { li { (prose(caution)) } } } },
            );
        }
    }

    /// A section of plain text.
    pub fn paragraphs(&mut self, title: &str, paragraphs: &[String]) {
        self.section(title, "", html! { @for paragraph in paragraphs { p { (prose(paragraph)) } } });
    }

    /// A link to a file, from the page's folder.
    pub fn link(&mut self, text: &str, file: &str) {
        self.sections.push(html! { h2 { a href=(file) { (text) } } });
    }

    /// A list that is folded away, if it has any items.
    pub fn folded(&mut self, title: &str, items: &[String]) {
        if !items.is_empty() {
            self.sections
                .push(html! { details { summary { (title) } ul { @for item in items { li { (prose(item)) } } } } });
        }
    }

    /// Diagrams side by side.
    pub fn diagrams(&mut self, title: &str, note: &str, diagrams: &[Diagram]) {
        self.section(title, note, html! { div.panels { @for diagram in diagrams { (diagram.figure()) } } });
    }

    /// The defenders' score at each rung.
    pub fn ladder(&mut self, title: &str, note: &str, rungs: &[Rung]) {
        let estimate = |rung: &Rung| Estimate {
            label: rung.rung.clone(),
            link: None,
            value: rung.score(),
            cells: vec![
                score_text(rung.score()),
                rung.ratio_text(),
                rung.games.to_string(),
                percent(rung.share(rung.draws)),
                percent(rung.share(rung.unfinished)),
                format!("{:.0}", rung.mean_plies),
            ],
        };
        let columns = ["players", "defenders' score", "ratio", "games", "draws", "unfinished", "plies"];
        self.estimates(title, note, &columns, Axis::Score, &rungs.iter().map(estimate).collect::<Vec<_>>());
    }

    /// A figure of line charts.
    pub fn chart(&mut self, title: &str, note: &str, x_label: &str, panels: &[Panel]) -> Result<()> {
        self.section(title, note, html! { div.chart { (PreEscaped(line_chart(x_label, panels)?)) } });
        Ok(())
    }

    /// Every key of the rules, folded away.
    pub fn rules(&mut self, rules: &Rules) {
        self.sections.push(html! { details { summary { "The rules in full" } pre { (rules.to_toml()) } } });
    }

    /// The whole file, which ends with how it was made.
    pub fn finish(mut self, provenance: &Provenance) -> String {
        let Provenance { version, date, command, method } = provenance;
        let made = html! { p { (method) } p.note { "Written by tafl " (version) " on " (date) ", for the command" } pre { (command) } };
        self.section("Method", "", made);
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body { main { h1 { (self.title) } @for section in self.sections { (section) } } }
            }
        };
        page.into_string()
    }
}
