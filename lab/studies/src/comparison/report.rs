//! A comparison's report, as a page and as text.

use std::fmt;

use tafl_files::Folder;
use tafl_records::Result;
use tafl_reports::{Axis, Estimate, Page, percent};

use super::findings::{Effect, Findings, Level};
use super::rival::Rival;
use super::shifts::Shift;
use super::typical;
use crate::difference::points_text;
use crate::learning::start_words;

const LEVEL_COLUMNS: [&str; 5] = ["players", "effect, in points", "base", "changed", "games"];

fn level_row(Level { players, change }: &Level) -> Estimate {
    let score = |score: Option<f64>| score.map_or("-".to_owned(), percent);
    Estimate {
        link: None,
        label: players.clone(),
        value: [change.effect, change.ci_low, change.ci_high],
        cells: vec![
            change.estimate().map_or("no finished game".to_owned(), points_text),
            score(change.base_defender_score),
            score(change.defender_score),
            format!("{} and {}", change.base_games, change.games),
        ],
    }
}

fn shift_row(shift: &Shift) -> Estimate {
    let estimate = [shift.shift, shift.ci_low, shift.ci_high];
    Estimate {
        link: None,
        label: shift.words.to_owned(),
        value: estimate.map(Some),
        cells: vec![points_text(estimate), percent(shift.base), percent(shift.other)],
    }
}

pub(crate) fn show_levels(page: &mut Page, title: &str, levels: &[Level]) {
    let note = "The change in the defenders' score. Careless players look one move ahead and misjudge much; fallible ones search a little. Deep play is the strongest. The heuristic has learned nothing, and is weaker than a network.";
    let levels: Vec<Estimate> = levels.iter().map(level_row).collect();
    page.estimates(title, note, &LEVEL_COLUMNS, Axis::Change, &levels);
}

pub(super) fn show_endings(page: &mut Page, shifts: &[Shift]) {
    let endings: Vec<Estimate> = shifts.iter().filter(|shift| shift.is_share()).map(shift_row).collect();
    let note = "The share of the games in strong play. Where a bar crosses the middle line, the shift may be luck.";
    page.estimates("How the games end", note, &["games", "shift, in points", "base", "changed"], Axis::Shift, &endings);
}

/// Levels as a table of text.
pub(super) fn level_lines<'a>(levels: impl IntoIterator<Item = &'a Level>) -> String {
    let line =
        |Estimate { label, cells, .. }| format!("  {label:<24} {:<26} {:>6} {:>8}\n", cells[0], cells[1], cells[2]);
    let header = format!("  {:<24} {:<26} {:>6} {:>8}\n", "players", "effect (95%)", "base", "changed");
    levels.into_iter().map(level_row).map(line).fold(header, |table, line| table + &line)
}

fn explain(page: &mut Page, effect: &Effect, base: &Rival, other: &Rival) {
    show_endings(page, &effect.shifts);

    let named = [base, other].map(|rival| {
        let mut rung = rival.deep().all.clone();
        rung.rung = rival.label.clone();
        rung
    });
    page.like_lengths(&[(&base.pool, &named[0]), (&other.pool, &named[1])]);

    let first_moves = [base, other].into_iter().flat_map(|rival| {
        let commonest = rival.pool.commonest_openings(&rival.rules, &rival.deep().all, 1).into_iter().take(2);
        commonest.map(|(mut diagram, _)| {
            diagram.caption.insert(0, rival.label.clone());
            diagram
        })
    });
    let note = "The two commonest under each, in strong play. Mirror images count as one.";
    page.diagrams("First moves", note, &first_moves.collect::<Vec<_>>());

    show_levels(page, "The effect at each level of skill", &effect.levels);

    let finding = match effect.checks[0].change.contradicts(&effect.checks[1].change) {
        true => "The two bars do not meet, so the effect depends on what the players have learned.",
        false => "The two bars meet, so these games do not show that learning the change matters.",
    };
    let note = &format!(
        "In each row, one set of networks plays both rules. {finding} A blind spot that both sets have inherited would not show here."
    );
    let checks: Vec<Estimate> = effect.checks.iter().map(level_row).collect();
    page.estimates("A check on the players", note, &LEVEL_COLUMNS, Axis::Change, &checks);
}

fn show_typical_games(page: &mut Page, rival: &Rival) -> Result<()> {
    let games = typical::choose(rival)?;
    typical::write(rival, &games)?;
    let diagrams: Vec<_> = games.iter().map(|game| typical::diagram(rival, game)).collect();
    let run = rival.folder.path().file_name().unwrap_or_default().to_string_lossy();
    let note = format!(
        "Their last positions. To step through them on the board, run this in the report's folder: tafl serve --run {run}/{}",
        typical::FOLDER
    );
    page.diagrams(&format!("Typical games of {}", rival.label), &note, &diagrams);
    Ok(())
}

pub(super) fn write(findings: &Findings, rivals: &[Rival], folder: &Folder) -> Result<()> {
    let mut page = Page::new(&format!(
        "What {} do to {}?",
        if findings.effects.len() > 1 { "do these changes" } else { "does this change" },
        findings.variant
    ));
    if findings.effects.len() > 1 {
        let row = |effect: &Effect| Estimate {
            label: effect.variant.clone(),
            ..level_row(&Level { players: String::new(), change: effect.change.clone() })
        };
        let columns = [&["variant"], &LEVEL_COLUMNS[1..]].concat();
        let note = "The change in the defenders' score in strong play, with its 95% interval.";
        page.estimates(
            "At a glance",
            note,
            &columns,
            Axis::Change,
            &findings.effects.iter().map(row).collect::<Vec<_>>(),
        );
        page.cautions(&findings.warnings);
    }
    for (effect, other) in findings.effects.iter().zip(&rivals[1..]) {
        let paragraphs = [effect.text.clone(), effect.why.join(" ")];
        page.verdict(&other.rules, &format!("{}: {}", effect.variant, effect.headline.to_lowercase()), &paragraphs);
        if findings.effects.len() == 1 {
            page.cautions(&findings.warnings);
        }
        explain(&mut page, effect, &rivals[0], other);
        show_typical_games(&mut page, other)?;
        page.rules(&other.rules);
    }
    show_typical_games(&mut page, &rivals[0])?;
    page.paragraphs("What the answers rest on", &[findings.grounds(), "A point is a percentage point: from 50% to 54% is 4 points. The true change lies between the two numbers in brackets about 19 times in 20, allowing for the luck of learning as well as of the games. They cannot allow for a blind spot that all the networks share.".to_owned()]);
    page.rules(&rivals[0].rules);
    Ok(folder.write(Page::FILE, page.finish(&findings.provenance))?)
}

impl Findings {
    fn grounds(&self) -> String {
        format!(
            "Under each set of rules, {} networks learned {}, for {:.0} s each.",
            self.networks,
            start_words(self.started_from.as_deref()),
            self.seconds_each
        )
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for effect in &self.effects {
            writeln!(f, "{}, against {}: {}.", effect.variant, self.variant, effect.headline.to_lowercase())?;
            writeln!(f, "{}", effect.text)?;
            effect.why.iter().try_for_each(|sentence| writeln!(f, "  {sentence}"))?;
            writeln!(f, "{}", level_lines(effect.levels.iter().chain(&effect.checks)))?;
        }
        writeln!(f, "{}", self.grounds())
    }
}
