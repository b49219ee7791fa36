//! Reading a proof back out of the prover.

use std::collections::HashSet;
use std::hash::BuildHasherDefault;

use tafl_engine::{Move, MoveList};

use crate::Prover;
use crate::table::Unmixed;

/// A move of the loser's, and the winner's answer.
#[derive(Clone, Copy, Debug)]
pub struct Answer {
    pub reply: Move,
    pub answer: Move,
}

impl Prover {
    /// The winner's move in a proved position, and the plies of its win. Those fall with every move.
    fn winning_move(&mut self) -> (Move, u8) {
        let proved = self.table.get(self.referee.position.hash());
        let forced = self.forcing.shortest_win(&mut self.referee, proved.map_or(u8::MAX, |(_, plies)| plies));
        forced.or(proved).expect("every position of a proof is in the table, or is won by force")
    }

    /// The loser's replies in a proved position, each with the winner's move and the plies of its win.
    fn answers(&mut self, replies: &[Move]) -> Vec<(Move, Option<(Move, u8)>)> {
        let answer = |&reply: &Move| {
            let (made, has_won) = self.referee.make(reply);
            let win = has_won.is_none().then(|| self.winning_move());
            self.referee.unmake(&made);
            (reply, win)
        };
        replies.iter().map(answer).collect()
    }

    /// Once [`Prover::run`] has given a win: its play, against the defence that holds out longest against it.
    pub fn line(&mut self) -> Vec<Move> {
        let (start, mut line) = (self.referee.position.clone(), Vec::new());
        loop {
            let mv = if self.referee.is_winners_turn() {
                self.winning_move().0
            } else {
                let answers = self.answers(&self.referee.position.legal_moves());
                answers
                    .into_iter()
                    .max_by_key(|(_, win)| win.map(|(_, plies)| plies))
                    .map_or(Move::NONE, |(reply, _)| reply)
            };
            line.push(mv);
            if self.referee.make(mv).1.is_some() {
                self.referee.position = start;
                return line;
            }
        }
    }

    /// Once [`Prover::run`] has given a win with the winner to move: its first move.
    pub fn first_move(&mut self) -> Move {
        self.winning_move().0
    }

    /// Shows `each` every position after that move in which the loser is to move, once and depth first, as the
    /// answers to the replies that do not lose at once.
    pub fn walk(&mut self, mut each: impl FnMut(&[Answer])) {
        let mv = self.first_move();
        self.walk_after(mv, &mut HashSet::default(), &mut MoveList::new(), &mut each);
    }

    fn walk_after(&mut self, mv: Move, seen: &mut Seen, scratch: &mut MoveList, each: &mut impl FnMut(&[Answer])) {
        let (made, has_won) = self.referee.make(mv);
        if has_won.is_none() && seen.insert(self.referee.position.hash()) {
            self.walk_replies(seen, scratch, each);
        }
        self.referee.unmake(&made);
    }

    fn walk_replies(&mut self, seen: &mut Seen, scratch: &mut MoveList, each: &mut impl FnMut(&[Answer])) {
        self.referee.sensible_moves(scratch);
        let listed = |(reply, win): (Move, Option<(Move, u8)>)| {
            win.filter(|win| win.1 > 1).map(|(answer, _)| Answer { reply, answer })
        };
        let answers: Vec<Answer> = self.answers(scratch).into_iter().filter_map(listed).collect();
        each(&answers);
        for Answer { reply, answer } in answers {
            let (made, _) = self.referee.make(reply);
            self.walk_after(answer, seen, scratch, each);
            self.referee.unmake(&made);
        }
    }
}

type Seen = HashSet<u64, BuildHasherDefault<Unmixed>>;
