//! A review's page: the players, and each game's turning points.

use tafl_engine::{Move, Position, Reason, Rules, Winner, WrittenMove};
use tafl_records::{GameRecord, Result};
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

/// How a game ended, such as `attackers won by resignation`.
pub fn outcome(record: &GameRecord) -> String {
    let how = match record.reason {
        None | Some(Reason::MoveCap) => String::new(),
        Some(Reason::Resigned) => " by resignation".to_owned(),
        Some(Reason::KingCaptured) => " by capture".to_owned(),
        Some(Reason::Encircled) => " by encirclement".to_owned(),
        Some(Reason::NoMoves) => " by blocking every move".to_owned(),
        Some(Reason::Agreed) => " by agreement".to_owned(),
        Some(Reason::Adjudicated) => " by a ruling".to_owned(),
        Some(reason) => format!(" by {}", reason.name().replace('-', " ")),
    };
    match record.winner {
        Winner::Unfinished => "unfinished".to_owned(),
        Winner::Draw => format!("drawn{how}"),
        winner => format!("{winner} won{how}"),
    }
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
        let counts = [row.undecided_moves, row.games, row.inaccuracies + row.mistakes + row.blunders, row.blunders]
            .map(|count| count.to_string());
        Estimate {
            label: format!("{}, as {}", row.player, row.side.map_or("", |side| side.name())),
            link: None,
            value,
            cells: [&[accuracy], &counts[..]].concat(),
        }
    };
    let mut note = "The share of a player's moves that lose under 5 points. Where a side has 95%, only those that lose more count. \
                    The bar is a 95% interval. The two sides' tasks differ, so compare like with like."
        .to_owned();
    if players.len() > shown.len() {
        note += " These have the most games; players.csv has everyone.";
    }
    let columns = ["player", "accuracy", "of moves", "games", "all blamed", "blunders"];
    page.estimates("Accuracy", &note, &columns, Axis::Share, &shown.into_iter().map(estimate).collect::<Vec<_>>());
}

/// The number of the move that follows `ply` plies. Both sides' share one, and so do all of a berserker's.
fn move_number(record: &GameRecord, ply: usize) -> usize {
    record.played[..ply].iter().filter(|made| !made.keeps_turn()).count() / 2 + 1
}

/// The moves that cost most, in the order of play.
fn turning_points(game: &Reviewed, rules: &Rules) -> Result<Vec<TurningPoint>> {
    let reviews = &game.reviews;
    let mut plies: Vec<usize> = (0..reviews.len()).collect();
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
            title: format!("Move {}, {}:", move_number(&game.record, ply), review.mover),
            written: match made.mv().is_stop() {
                true => format!("stopping on {}{mark}", made.mv().to()),
                false => format!("{}{mark}", WrittenMove::from(made)),
            },
            comment: review.comment().unwrap_or_default(),
            line: review.best_line.clone(),
        })
    };
    game.positions(rules).enumerate().filter(|(ply, _)| plies.contains(ply)).map(point).collect()
}

fn add_game(page: &mut Page, game: &Reviewed, rules: &Rules) -> Result<()> {
    let record = &game.record;
    let title = match record.attackers == record.defenders {
        true => format!("Game {}", record.number),
        false => format!("Game {}: {} (attackers) against {}", record.number, record.attackers, record.defenders),
    };
    let mut note = format!("Result: {}, after {}.", outcome(record), counted(record.played.len(), "ply", "plies"));
    if record.opening_plies > 0 {
        note += &format!(" The players were given the first {}, which are not judged.", record.opening_plies);
    }
    let first = game.reviews.first().map(|review| review.best_score);
    let mut scores: Vec<f64> = first.into_iter().chain(game.reviews.iter().map(|review| review.score)).collect();
    // The position before a blamed move was searched more deeply, and the caption quotes that score.
    for (score, review) in scores.iter_mut().zip(&game.reviews).filter(|(_, review)| review.judgement.is_some()) {
        *score = review.best_score;
    }
    page.turning_points(
        &title,
        &note,
        &scores,
        move_number(record, game.reviews.len() - 1),
        &turning_points(game, rules)?,
    );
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
    if rules.has_special_play() {
        guide.push("C is a commander, N a knight, M a mercenary and G a guard. A ringed piece is berserk, and stops by a move such as e5-e5.".to_owned());
    }
    if games.len() > GAMES_SHOWN {
        guide
            .push(format!("The first {GAMES_SHOWN} games are shown, and moves.csv has them all. --game picks others."));
    }
    page.paragraphs(&report.headline(), &guide);
    page.cautions(&Vec::from_iter(report.warnings.iter().filter(|warning| *warning == super::ROUGH).cloned()));
    add_players(&mut page, &report.players);
    games.iter().take(GAMES_SHOWN).try_for_each(|game| add_game(&mut page, game, rules))?;
    Ok(page)
}
