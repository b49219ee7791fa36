//! The search that answers one question: can this side force a win within so many plies?

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use tafl_engine::{Game, Move, MoveList, Position, Reason, Side};
use tafl_prover::finishing_move;

use super::table::{Known, Table};

/// Nearer the end than this, a search is cheaper than the table.
const TABLED_PLIES: usize = 3;
/// No position comes back sooner than this.
const SHORTEST_CYCLE: usize = 4;

pub(super) struct Allowance {
    pub nodes: u64,
    pub deadline: Option<Instant>,
}

/// The allowance ran out before there was an answer.
pub(super) struct Spent;

pub(super) struct FullWidth<'a> {
    pub allowance: Allowance,
    pub nodes: u64,
    next_check: u64,
    stop: &'a AtomicBool,
    game: Game,
    side: Side,
    table: Table,
    /// By plies left.
    killers: Vec<[Move; 2]>,
    /// By side and move, how much it has decided.
    history: Vec<u32>,
    scratch: MoveList,
    /// How often a repetition or the quiet limit has ended a line.
    endings_by_past: u64,
    /// That of the latest position to be settled, which after a whole search is the root.
    last_deciding_move: Option<Move>,
}

/// How often the present position has come up.
fn copies(hashes: &[u64]) -> usize {
    hashes.iter().filter(|&hash| Some(hash) == hashes.last()).count()
}

impl<'a> FullWidth<'a> {
    pub fn new(game: &Game, megabytes: usize, stop: &'a AtomicBool) -> FullWidth<'a> {
        FullWidth {
            allowance: Allowance { nodes: 0, deadline: None },
            nodes: 0,
            next_check: 0,
            stop,
            game: game.clone(),
            side: Side::Attackers,
            table: Table::new(game.position(), megabytes),
            killers: vec![[Move::NONE; 2]; super::Solver::MAX_PLIES + 1],
            history: vec![0; 2 << 16],
            scratch: MoveList::new(),
            endings_by_past: 0,
            last_deciding_move: None,
        }
    }

    pub fn can_force(&mut self, side: Side, plies: usize) -> Result<bool, Spent> {
        self.side = side;
        self.next_check = 0;
        self.wins(plies, self.most_copies())
    }

    /// The move that wins, if the side that [`FullWidth::can_force`] has just proved a win for is to move.
    pub fn first_move(&self) -> Option<Move> {
        self.last_deciding_move.filter(|_| self.is_ours() && self.game.ending().is_none())
    }

    /// The play of a win that has been proved, as far as the allowance lets it be followed.
    pub fn line(&mut self, side: Side, mut plies: usize) -> Vec<Move> {
        self.side = side;
        self.next_check = 0;
        let mut line = Vec::new();
        while let Ok(Some((mv, left))) = self.next_of_line(plies) {
            self.game.play_unchecked(mv);
            line.push(mv);
            plies = left;
        }
        line
    }

    /// The quickest move for the winner or the slowest for the loser, and the plies left after it.
    fn next_of_line(&mut self, plies: usize) -> Result<Option<(Move, usize)>, Spent> {
        let most = self.most_copies();
        if self.game.ending().is_none() && self.is_ours() {
            let Some(plies) = self.distance(plies, most)? else { return Ok(None) };
            return Ok(self.deciding_move(plies, most, Move::NONE)?.map(|mv| (mv, plies - 1)));
        }
        let mut slowest: Option<(Move, usize)> = None;
        for mv in self.game.legal_moves() {
            let distance = self.after(mv, most, |search, most| search.distance(plies - 1, most))?.unwrap_or(plies - 1);
            slowest = slowest.filter(|slowest| slowest.1 >= distance).or(Some((mv, distance)));
        }
        Ok(slowest.filter(|_| plies > 0))
    }

    fn distance(&mut self, longest: usize, most: usize) -> Result<Option<usize>, Spent> {
        for plies in 0..=longest {
            if self.wins(plies, most)? {
                return Ok(Some(plies));
            }
        }
        Ok(None)
    }

    pub fn mover(&self) -> Side {
        self.game.position().side_to_move()
    }

    fn is_ours(&self) -> bool {
        self.mover() == self.side
    }

    /// How often the commonest position since the last capture has come up: `most` below.
    fn most_copies(&self) -> usize {
        let hashes = self.game.since_last_capture();
        (1..=hashes.len()).map(|end| copies(&hashes[..end])).max().unwrap_or(1)
    }

    /// Whether neither repetition nor the quiet limit can end the game within `plies`. Only then does
    /// a position's answer hold however it was reached.
    fn is_free_of_past(&self, plies: usize, most: usize) -> bool {
        let rules = self.game.rules();
        let quiet = self.game.since_last_capture().len() - 1;
        let cycles_needed = rules.repetition_count().saturating_sub(most + 1);
        (rules.repetition_winner(self.side).is_none() || plies <= SHORTEST_CYCLE * cycles_needed)
            && rules.quiet_limit().is_none_or(|limit| quiet + plies < limit)
    }

    fn after<T>(&mut self, mv: Move, most: usize, look: impl FnOnce(&mut Self, usize) -> T) -> T {
        self.nodes += 1;
        self.game.play_unchecked(mv);
        let hashes = self.game.since_last_capture();
        let answer = look(self, if hashes.len() == 1 { 1 } else { most.max(copies(hashes)) });
        self.game.take_back();
        answer
    }

    fn check_allowance(&mut self) -> Result<(), Spent> {
        if self.nodes >= self.next_check {
            let is_late = self.allowance.deadline.is_some_and(|deadline| Instant::now() >= deadline);
            if is_late || self.nodes >= self.allowance.nodes || self.stop.load(Relaxed) {
                return Err(Spent);
            }
            self.next_check = self.nodes + 4096;
        }
        Ok(())
    }

    fn wins(&mut self, plies: usize, most: usize) -> Result<bool, Spent> {
        if let Some(ending) = self.game.ending() {
            self.endings_by_past += u64::from(matches!(ending.reason, Reason::Repetition | Reason::QuietLimit));
            return Ok(ending.winner == self.side.into());
        }
        if plies == 0 {
            return Ok(false);
        }
        self.check_allowance()?;
        // Most of the loser's moves lose soon, and a short search shows that cheaply.
        let shortest = if self.is_ours() { 2 - plies % 2 } else { plies };
        for plies in (shortest..=plies).step_by(2) {
            if self.look_up_or_search(plies, most)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn look_up_or_search(&mut self, plies: usize, most: usize) -> Result<bool, Spent> {
        if plies < TABLED_PLIES {
            self.last_deciding_move = self.deciding_move(plies, most, Move::NONE)?;
            return Ok(self.last_deciding_move.is_some() == self.is_ours());
        }
        let question = self.side as u8;
        let mut known = self.table.get(self.game.position(), question);
        let is_free = self.is_free_of_past(plies, most);
        if known.won_in.map(usize::from).is_some_and(|won_in| won_in <= plies && self.is_free_of_past(won_in, most)) {
            self.last_deciding_move = None;
            return Ok(true);
        } else if is_free && plies <= known.held_for.into() {
            return Ok(false);
        }
        let endings_before = self.endings_by_past;
        let deciding = self.deciding_move(plies, most, known.hint)?;
        self.last_deciding_move = deciding;
        let is_won = deciding.is_some() == self.is_ours();
        if is_won && is_free {
            known.won_in = Some(plies as u8);
        } else if !is_won && is_free && endings_before == self.endings_by_past {
            known.held_for = plies as u8;
        }
        self.table.set(self.game.position(), question, Known { hint: deciding.unwrap_or(known.hint), ..known });
        Ok(is_won)
    }

    /// A move that wins, on the winner's turn; or one that holds out, on the loser's.
    fn deciding_move(&mut self, plies: usize, most: usize, hint: Move) -> Result<Option<Move>, Spent> {
        let mut position = self.game.position().clone();
        if let Some(mv) = finishing_move(&mut position, &mut self.scratch) {
            return Ok(Some(mv));
        }
        if plies == 1 && self.is_ours() && self.is_free_of_past(1, most) {
            return Ok(self.winning_move(position));
        }
        let early = [hint, self.killers[plies][0], self.killers[plies][1]];
        for (index, &mv) in early.iter().enumerate() {
            if !early[..index].contains(&mv) && position.is_legal(mv) && self.decides(mv, plies, most)? {
                return Ok(Some(mv));
            }
        }
        for mv in self.ordered_moves(&position) {
            if !early.contains(&mv) && self.decides(mv, plies, most)? {
                self.killers[plies] = [mv, early[1]];
                let credit = &mut self.history[(position.side_to_move() as usize) << 16 | usize::from(mv.to_bits())];
                *credit = credit.saturating_add((plies * plies) as u32);
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// The last ply, without the cost of keeping a game's past.
    fn winning_move(&mut self, mut position: Position) -> Option<Move> {
        self.scratch.clear();
        position.generate(&mut self.scratch);
        self.nodes += self.scratch.len() as u64;
        self.scratch.iter().copied().find(|&mv| {
            let made = position.make(mv);
            let is_won = position.ending().is_some_and(|ending| ending.winner == self.side.into());
            position.unmake(&made);
            is_won
        })
    }

    /// Blocks, captures and the king's threats, then the moves that have decided most.
    fn ordered_moves(&mut self, position: &Position) -> Vec<Move> {
        let mut moves = position.legal_moves();
        let forcing = &mut self.scratch;
        let side = position.side_to_move();
        forcing.clear();
        match (side, position.exits().moves().next()) {
            (Side::Attackers, Some(escape)) => position.push_blocks(escape, forcing),
            (Side::Attackers, None) => position.push_sandwiches(forcing),
            (Side::Defenders, _) => {
                position.push_sandwiches(forcing);
                position.push_exit_threats(forcing);
            }
        }
        let history = &self.history[(side as usize) << 16..];
        moves.sort_by_cached_key(|mv| Reverse((forcing.contains(mv), history[usize::from(mv.to_bits())])));
        moves
    }

    fn decides(&mut self, mv: Move, plies: usize, most: usize) -> Result<bool, Spent> {
        let is_ours = self.is_ours();
        self.after(mv, most, |search, most| Ok(search.wins(plies - 1, most)? == is_ours))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_not_followed_past_the_deadline_and_its_first_move_is_known_without_it() {
        let rules = tafl_engine::Rules::preset("brandubh").unwrap();
        let game = Game::from_position(Position::parse(&rules, "/7/7/2K4/7/5t1/5t1/7/", Side::Defenders).unwrap());
        let stop = AtomicBool::new(false);
        let mut search = FullWidth::new(&game, 1, &stop);
        search.allowance.nodes = u64::MAX;
        assert!(matches!(search.can_force(Side::Defenders, 3), Ok(true)));
        let (first_move, nodes) = (search.first_move().unwrap(), search.nodes);
        search.allowance.deadline = Some(Instant::now());
        assert_eq!((search.line(Side::Defenders, 3), search.nodes), (Vec::new(), nodes));
        search.allowance.deadline = None;
        let line = search.line(Side::Defenders, 3);
        assert_eq!((line.len(), line[0]), (3, first_move));
    }
}
