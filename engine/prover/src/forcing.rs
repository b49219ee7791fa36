//! Wins in which every move threatens to end the game. They are most of any proof, and need no network.

use tafl_engine::{Move, MoveList, Side};

use crate::referee::Referee;
use crate::tuning::FORCING_PLIES;

const MOST_PLIES: usize = FORCING_PLIES[Side::Defenders as usize] as usize;

pub(crate) struct Forcing {
    /// By plies left.
    lists: Vec<MoveList>,
    /// By ply, the move that last decided a position.
    killers: [Move; MOST_PLIES + 1],
    /// Whether a line was cut short, so that a longer search might find more.
    has_met_horizon: bool,
}

/// Some of the moves that may threaten to escape, or to take the king.
fn threats(referee: &Referee, moves: &mut MoveList) {
    let position = &referee.position;
    moves.clear();
    if position.berserker().is_some() {
        return;
    }
    if referee.winner == Side::Defenders {
        return position.push_exit_threats(moves);
    }
    let Some(king) = position.king() else { return };
    if position.exits().any() {
        return referee.sensible_moves(moves);
    }
    for square in king.neighbours() {
        if square.fits(position.rules().size()) && position.piece_on(square).is_none() {
            position.push_moves_to(square, moves);
        }
    }
}

fn bring_forward(killer: Move, moves: &mut MoveList) {
    if let Some(index) = moves.iter().position(|&mv| mv == killer) {
        moves.swap(0, index);
    }
}

impl Forcing {
    pub fn new() -> Forcing {
        Forcing {
            lists: vec![MoveList::new(); MOST_PLIES + 1],
            killers: [Move::NONE; MOST_PLIES + 1],
            has_met_horizon: false,
        }
    }

    /// The first move and the length of the winner's shortest such win. The length depends on the position alone.
    pub fn shortest_win(&mut self, referee: &mut Referee, max_plies: u8) -> Option<(Move, u8)> {
        if let Some(mv) = referee.finishing_move() {
            return (max_plies >= 1).then_some((mv, 1));
        }
        let longest = FORCING_PLIES[referee.winner as usize];
        let mut lists = std::mem::take(&mut self.lists);
        let mut found = None;
        for plies in (3..=max_plies.min(longest)).step_by(2) {
            self.has_met_horizon = false;
            found = self.winning_threat(referee, &mut lists, 0, plies).map(|mv| (mv, plies));
            if found.is_some() || !self.has_met_horizon {
                break;
            }
        }
        self.lists = lists;
        found
    }

    /// Whether the winner, who has just moved, would have such a win if the loser passed.
    pub fn is_menace(&mut self, referee: &mut Referee, plies_left: u8) -> bool {
        if referee.position.berserker().is_some() {
            return false;
        }
        referee.position.pass();
        let win = self.shortest_win(referee, plies_left.saturating_sub(1));
        referee.position.pass();
        win.is_some()
    }

    fn winning_threat(&mut self, referee: &mut Referee, lists: &mut [MoveList], ply: usize, left: u8) -> Option<Move> {
        let (moves, deeper) = lists.split_first_mut()?;
        threats(referee, moves);
        bring_forward(self.killers[ply], moves);
        let mv = moves.iter().copied().find(|&mv| {
            let (made, has_won) = referee.make(mv);
            let wins = has_won.unwrap_or_else(|| {
                referee.is_threat()
                    && referee.finishing_move().is_none()
                    && self.has_no_defence(referee, deeper, ply + 1, left - 1)
            });
            referee.unmake(&made);
            wins
        })?;
        self.killers[ply] = mv;
        Some(mv)
    }

    fn has_no_defence(&mut self, referee: &mut Referee, lists: &mut [MoveList], ply: usize, left: u8) -> bool {
        let Some((moves, deeper)) = lists.split_first_mut() else { return false };
        referee.sensible_moves(moves);
        bring_forward(self.killers[ply], moves);
        let defence = moves.iter().copied().find(|&mv| {
            let (made, has_won) = referee.make(mv);
            let loses = has_won.unwrap_or_else(|| {
                // A berserker's run is left to the main search.
                if made.keeps_turn() || referee.finishing_move().is_some() {
                    return !made.keeps_turn();
                }
                self.has_met_horizon |= left < 4;
                left >= 4 && self.winning_threat(referee, deeper, ply + 1, left - 1).is_some()
            });
            referee.unmake(&made);
            !loses
        });
        self.killers[ply] = defence.unwrap_or(self.killers[ply]);
        defence.is_none()
    }
}
