//! The order of a position's moves, and which of them an agent may play.

use std::cmp::Ordering;

use tafl_agents::BookMove;
use tafl_analysis::Tally;
use tafl_engine::{Side, Winner};

/// With fewer finished games than this, a move's record says nothing.
pub(crate) const TRUSTED_GAMES: u64 = 10;

pub(crate) fn tally(entry: &BookMove) -> Tally {
    Tally::from_parts(entry.games, entry.squared_copies)
}

/// The least that the mover's score can plausibly be, if the move has been played enough.
fn assured_score(entry: &BookMove, mover: Side) -> Option<f64> {
    let tally = tally(entry);
    let interval = tally.interval().filter(|_| tally.games() - tally.count(Winner::Unfinished) >= TRUSTED_GAMES)?;
    Some(if mover == Side::Defenders { interval.low } else { 1.0 - interval.high })
}

/// Best first: proved wins, searched moves, moves with a record, rare moves, and proved losses.
pub(crate) fn compare(a: &BookMove, b: &BookMove, mover: Side) -> Ordering {
    let standing = |entry: &BookMove| match (entry.proof, entry.value) {
        (Some((winner, plies)), _) if winner == mover => (4, -f64::from(plies)),
        (Some((_, plies)), _) => (0, plies.into()),
        (None, Some(value)) => (3, value),
        (None, None) => assured_score(entry, mover).map_or((1, tally(entry).games() as f64), |score| (2, score)),
    };
    let (first, second) = (standing(a), standing(b));
    second.0.cmp(&first.0).then(second.1.total_cmp(&first.1)).then(a.mv.to_bits().cmp(&b.mv.to_bits()))
}

/// The moves in order, with a merit for each that is of the same kind as the best.
pub(crate) fn ranked(mut moves: Vec<BookMove>, mover: Side) -> Vec<BookMove> {
    moves.sort_by(|a, b| compare(a, b, mover));
    let Some(&best) = moves.first() else { return moves };
    for entry in &mut moves {
        entry.merit = match (best.proof, best.value) {
            (Some(_), _) => entry.value.filter(|_| entry.proof == best.proof),
            (None, Some(_)) => entry.value.filter(|_| entry.proof.is_none()),
            (None, None) => assured_score(entry, mover).filter(|_| entry.proof.is_none()),
        };
    }
    moves
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(mv: &str, attacker_wins: u32, defender_wins: u32) -> BookMove {
        let mut entry = BookMove::new(mv.parse().unwrap());
        (entry.games, entry.squared_copies) =
            ([attacker_wins, defender_wins, 0, 0], (attacker_wins + defender_wins).into());
        entry
    }

    #[test]
    fn a_move_seen_twice_never_outranks_one_seen_two_thousand_times() {
        for wins in [0, 200, 1000, 2000] {
            let moves = ranked(vec![played("a2-a3", 2, 0), played("b2-b3", wins, 2000 - wins)], Side::Attackers);
            assert_eq!((moves[0].mv.to_string().as_str(), moves[1].merit), ("b2-b3", None));
        }
    }

    #[test]
    fn a_long_good_record_beats_a_short_better_one_for_either_side() {
        let best = |moves, mover| ranked(moves, mover)[0].mv.to_string();
        assert_eq!(best(vec![played("a2-a3", 8, 4), played("b2-b3", 600, 400)], Side::Attackers), "b2-b3");
        assert_eq!(best(vec![played("a2-a3", 400, 600), played("b2-b3", 600, 400)], Side::Defenders), "a2-a3");
    }
}
