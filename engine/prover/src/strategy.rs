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
    /// None if the loser is berserk, and moves again.
    pub answer: Option<Move>,
}

/// What a proof says of one position.
pub enum Step<'a> {
    /// The winner is to move, and has not just been given an answer to play.
    Move(Move),
    /// The loser is to move. These are the replies that do not lose at once.
    Replies(&'a [Answer]),
}

impl Prover {
    /// The winner's move in a proved position, and the plies of its win. Those fall with every move.
    /// With the loser to move, the move is [`Move::NONE`].
    fn winning_move(&mut self) -> (Move, u8) {
        let proved = self.table.get(self.referee.position.hash());
        let plies = proved.map_or(u8::MAX, |(_, plies)| plies);
        let forced =
            self.referee.is_winners_turn().then(|| self.forcing.shortest_win(&mut self.referee, plies)).flatten();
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
        let start = self.referee.position.clone();
        let mut line = Vec::new();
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

    /// Once [`Prover::run`] has given a win: shows `each` its steps, depth first. A position with the loser to move
    /// comes once.
    pub fn walk(&mut self, mut each: impl FnMut(Step)) {
        self.walk_on(&mut HashSet::default(), &mut MoveList::new(), &mut each);
    }

    fn walk_on(&mut self, seen: &mut Seen, scratch: &mut MoveList, each: &mut impl FnMut(Step)) {
        if self.referee.is_winners_turn() {
            let mv = self.winning_move().0;
            each(Step::Move(mv));
            self.walk_after(mv, seen, scratch, each);
        } else if seen.insert(self.referee.position.hash()) {
            self.walk_replies(seen, scratch, each);
        }
    }

    fn walk_after(&mut self, mv: Move, seen: &mut Seen, scratch: &mut MoveList, each: &mut impl FnMut(Step)) {
        let (made, has_won) = self.referee.make(mv);
        if has_won.is_none() {
            self.walk_on(seen, scratch, each);
        }
        self.referee.unmake(&made);
    }

    fn walk_replies(&mut self, seen: &mut Seen, scratch: &mut MoveList, each: &mut impl FnMut(Step)) {
        self.referee.sensible_moves(scratch);
        let listed = |(reply, win): (Move, Option<(Move, u8)>)| match win? {
            (Move::NONE, _) => Some(Answer { reply, answer: None }),
            (answer, plies) => (plies > 1).then_some(Answer { reply, answer: Some(answer) }),
        };
        let answers: Vec<Answer> = self.answers(scratch).into_iter().filter_map(listed).collect();
        each(Step::Replies(&answers));
        for Answer { reply, answer } in answers {
            let (made, _) = self.referee.make(reply);
            match answer {
                Some(answer) => self.walk_after(answer, seen, scratch, each),
                None => self.walk_on(seen, scratch, each),
            }
            self.referee.unmake(&made);
        }
    }
}

type Seen = HashSet<u64, BuildHasherDefault<Unmixed>>;
