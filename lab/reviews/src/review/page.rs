//! A review's page: the players, and each game's turning points.

use tafl_engine::{Move, Position, Rules, Winner, WrittenMove};
use tafl_records::Result;
use tafl_reports::{Axis, Estimate, Page, TurningPoint, score_text};

use super::{PlayerRow, ReviewReport, Reviewed};
use crate::Judgement;
use crate::critic::CERTAIN_PLIES;

const GAMES_SHOWN: usize = 40;
const PLAYERS_SHOWN: usize = 60;
const TURNING_POINTS: usize = 4;

pub(super) fn method(judge: &str) -> String {
    let [inaccuracy, mistake, blunder] = Judgement::ALL.map(|(_, loss)| (100.0 * loss).round());
    format!(
        "Each position was searched by {judge}, and more deeply before any move was blamed. A move's loss is the \
         mover's expected score after the best move, less that after the move played. A loss of {inaccuracy} points is \
         an inaccuracy, {mistake} a mistake and {blunder} a blunder. A move that gives up a proved win of up to \
         {CERTAIN_PLIES} plies is always a blunder. A ply is one side's move."
    )
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

impl ReviewReport {
    /// What it found, in a sentence.
    pub fn headline(&self) -> String {
        let [inaccuracies, mistakes, blunders] = self.blamed;
        format!(
            "In {} of {}: {}, {}, {} and {}.",
            counted(self.moves, "move", "moves"),
            counted(self.games, "game", "games"),
            counted(blunders, "blunder", "blunders"),
            counted(mistakes, "mistake", "mistakes"),
            counted(inaccuracies, "inaccuracy", "inaccuracies"),
            counted(self.puzzles, "puzzle", "puzzles"),
        )
    }
}

fn add_players(page: &mut Page, players: &[PlayerRow]) {
    let mut shown: Vec<&PlayerRow> = players.iter().collect();
    shown.sort_by_key(|row| std::cmp::Reverse(row.games));
    shown.truncate(PLAYERS_SHOWN);
    shown.sort_by_key(|row| (&row.player, row.side));
    let estimate = |row: &PlayerRow| {
        let value = [row.accuracy, row.ci_low, row.ci_high];
        let accuracy = row.accuracy.map_or("no undecided position".to_owned(), |_| score_text(value));
        let counts = [row.games, row.moves, row.mistakes, row.blunders].map(|count| count.to_string());
        Estimate {
            label: format!("{}, as {}", row.player, row.side.map_or("", |side| side.name())),
            link: None,
            value,
            cells: [&[accuracy], &counts[..]].concat(),
        }
    };
    let mut note = "The share of a player's moves that lose under 5 points, in positions where neither side has 95%. \
                    The bar is a 95% interval. The two sides' tasks differ, so compare like with like."
        .to_owned();
    if players.len() > shown.len() {
        note += " These have the most games; players.csv has everyone.";
    }
    let columns = ["player", "accuracy", "games", "moves", "mistakes", "blunders"];
    page.estimates("Accuracy", &note, &columns, Axis::Share, &shown.into_iter().map(estimate).collect::<Vec<_>>());
}

/// The moves that cost most, in the order of play.
fn turning_points(game: &Reviewed, rules: &Rules) -> Result<Vec<TurningPoint>> {
    let reviews = &game.reviews;
    let mut plies: Vec<usize> = (game.record.opening_plies..reviews.len()).collect();
    plies.retain(|&ply| reviews[ply].judgement.is_some());
    plies.sort_by(|&a, &b| {
        reviews[b].judgement.cmp(&reviews[a].judgement).then(reviews[b].loss.total_cmp(&reviews[a].loss))
    });
    plies.truncate(TURNING_POINTS);
    let point = |(ply, position): (usize, Position)| {
        let (review, made) = (&reviews[ply], &game.record.played[ply]);
        let mark = review.judgement.map_or("", Judgement::mark);
        Ok(TurningPoint {
            ply,
            position,
            played: made.mv(),
            better: review.best_line[0].parse::<Move>()?,
            title: format!("Move {}, {}:", ply / 2 + 1, review.mover),
            written: format!("{}{mark}", WrittenMove::from(made)),
            comment: review.comment().unwrap_or_default(),
            line: review.best_line.clone(),
        })
    };
    game.positions(rules).enumerate().filter(|(ply, _)| plies.contains(ply)).map(point).collect()
}

fn add_game(page: &mut Page, game: &Reviewed, rules: &Rules) -> Result<()> {
    let record = &game.record;
    let reason = record.reason.map_or(String::new(), |reason| format!(" ({reason})"));
    let result = match record.winner {
        Winner::Draw => "Drawn".to_owned(),
        Winner::Unfinished => "Unfinished".to_owned(),
        winner => format!("The {winner} won"),
    };
    let title = match record.attackers == record.defenders {
        true => format!("Game {}", record.number),
        false => format!("Game {}: {} (attackers) against {}", record.number, record.attackers, record.defenders),
    };
    let note = format!("{result}{reason} after {}.", counted(record.played.len(), "ply", "plies"));
    let first = game.reviews.first().map(|review| review.best_score);
    let scores: Vec<f64> = first.into_iter().chain(game.reviews.iter().map(|review| review.score)).collect();
    page.turning_points(&title, &note, &scores, &turning_points(game, rules)?);
    Ok(())
}

pub(super) fn page(rules: &Rules, games: &[Reviewed], report: &ReviewReport) -> Result<Page> {
    let mut page = Page::new(&format!("A review of {}", rules.name()));
    let games: Vec<&Reviewed> = games.iter().filter(|game| !game.reviews.is_empty()).collect();
    let mut guide = vec![
        "Each diagram shows the position before a costly move: that move in red, and the better one in blue. \
         The attackers are dark, the defenders pale, and the king gold."
            .to_owned(),
    ];
    if games.len() > GAMES_SHOWN {
        guide
            .push(format!("The first {GAMES_SHOWN} games are shown, and moves.csv has them all. --game picks others."));
    }
    page.paragraphs(&report.headline(), &guide);
    if games.len() > 1 {
        add_players(&mut page, &report.players);
    }
    games.iter().take(GAMES_SHOWN).try_for_each(|game| add_game(&mut page, game, rules))?;
    Ok(page)
}
