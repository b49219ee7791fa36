//! Hands out a node's moves, likeliest first, generating each kind only when it is reached.

use tafl_engine::{Move, MoveList, Position, Side};

/// The low bits of a sort key hold the move's index.
const INDEX_BITS: u32 = 11;
const _: () = assert!(MoveList::CAPACITY <= 1 << INDEX_BITS);
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    /// The table's move.
    HashMove,
    /// Captures and the king's threats, or else the blocks of an open goal.
    Forcing,
    /// Quiet moves that refuted a sibling.
    Killers,
    Quiet,
    Done,
}

/// Which moves a node wants.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    All,
    /// Those that stand in the way of this escape.
    Blocks(Move),
    Forcing {
        captures: bool,
        threats: bool,
    },
}

const TAKEN: i32 = i32::MIN;
/// Keys are padded to a multiple of this, so that the search for the best is whole vectors.
const LANES: usize = 32;

pub(super) struct MovePicker {
    stage: Stage,
    wanted: Wanted,
    moves: MoveList,
    /// A score above, index below, so that one maximum finds the best move.
    keys: [i32; MoveList::CAPACITY],
    hash_move: Move,
    killers: [Move; 3],
    next_killer: usize,
    is_generated: bool,
    /// Moves handed out before the quiet ones, which must not come again.
    early: MoveList,
    /// The first and the latest key that this stage has handed out.
    first_key: i32,
    last_key: i32,
}

impl MovePicker {
    pub fn new() -> MovePicker {
        MovePicker {
            stage: Stage::Done,
            wanted: Wanted::All,
            moves: MoveList::new(),
            keys: [TAKEN; MoveList::CAPACITY],
            hash_move: Move::NONE,
            killers: [Move::NONE; 3],
            next_killer: 0,
            is_generated: false,
            early: MoveList::new(),
            first_key: 0,
            last_key: 0,
        }
    }

    #[inline(always)]
    pub fn start(&mut self, wanted: Wanted, hash_move: Move, killers: [Move; 3]) {
        self.wanted = wanted;
        self.hash_move = hash_move;
        self.killers = killers;
        self.stage = Stage::HashMove;
        self.next_killer = 0;
        self.is_generated = false;
        self.early.clear();
    }

    /// A list to scribble on, before `start`.
    #[inline(always)]
    pub fn scratch(&mut self) -> &mut MoveList {
        &mut self.moves
    }

    /// By how much the last quiet move scored less than the best of them.
    #[inline(always)]
    pub fn shortfall(&self) -> i32 {
        (self.first_key >> INDEX_BITS) - (self.last_key >> INDEX_BITS)
    }

    /// The next move, unless its stage comes after `last`. `score` says how likely each move of a stage is.
    #[inline(always)]
    pub fn next(
        &mut self,
        position: &Position,
        last: Stage,
        mut score: impl FnMut(Stage, &[Move], &mut [i32]),
    ) -> Option<(Move, Stage)> {
        while self.stage <= last {
            let stage = self.stage;
            let found = match stage {
                Stage::HashMove => {
                    self.stage = Stage::Forcing;
                    if self.hash_move == Move::NONE || !position.is_legal(self.hash_move) {
                        continue;
                    }
                    Some(self.hash_move)
                }
                Stage::Forcing | Stage::Quiet => {
                    if !self.is_generated {
                        self.generate(position, &mut score);
                    }
                    self.take_best()
                }
                Stage::Killers => {
                    let killer = self.killers.get(self.next_killer).copied();
                    self.next_killer += 1;
                    if killer.is_some_and(|mv| !position.is_legal(mv)) {
                        continue;
                    }
                    killer
                }
                Stage::Done => return None,
            };
            match found {
                Some(mv) if self.early.contains(&mv) => {}
                Some(mv) => {
                    if stage < Stage::Quiet {
                        self.early.push(mv);
                    }
                    return Some((mv, stage));
                }
                None => {
                    self.is_generated = false;
                    self.stage = match (stage, self.wanted) {
                        (Stage::Forcing, Wanted::All) => Stage::Killers,
                        (Stage::Killers, _) => Stage::Quiet,
                        _ => Stage::Done,
                    };
                }
            }
        }
        None
    }

    #[inline(always)]
    fn generate(&mut self, position: &Position, score: &mut impl FnMut(Stage, &[Move], &mut [i32])) {
        let side = position.side_to_move();
        self.moves.clear();
        match (self.stage, self.wanted) {
            (Stage::Quiet, _) => position.generate(&mut self.moves),
            (_, Wanted::Blocks(escape)) => position.push_blocks(escape, &mut self.moves),
            (_, wanted) => {
                if !matches!(wanted, Wanted::Forcing { captures: false, .. }) {
                    position.push_sandwiches(&mut self.moves);
                }
                if side == Side::Defenders && !matches!(wanted, Wanted::Forcing { threats: false, .. }) {
                    position.push_exit_threats(&mut self.moves);
                }
            }
        }
        let keys = &mut self.keys[..self.moves.len()];
        score(self.stage, &self.moves, keys);
        (0..).zip(keys).for_each(|(index, key)| *key = *key << INDEX_BITS | index);
        self.keys[self.moves.len()..][..LANES].fill(TAKEN);
        self.is_generated = true;
        self.first_key = TAKEN;
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        // Most lists of forcing moves are this short, and vectors would cost more than they save.
        if self.moves.len() <= 4 {
            return self.take(self.keys[0].max(self.keys[1]).max(self.keys[2].max(self.keys[3])));
        }
        self.take(self.keys[..self.moves.len().next_multiple_of(LANES)].iter().copied().fold(TAKEN, i32::max))
    }

    #[inline(always)]
    fn take(&mut self, key: i32) -> Option<Move> {
        let index = (key != TAKEN).then_some((key & ((1 << INDEX_BITS) - 1)) as usize)?;
        self.keys[index] = TAKEN;
        self.first_key = self.first_key.max(key);
        self.last_key = key;
        Some(self.moves[index])
    }
}
