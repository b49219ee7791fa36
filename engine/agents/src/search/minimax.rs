//! The search, with its pruning off, held to plain minimax by the rules of [`Game`].

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tafl_engine::{Dice, Game, Reason, Rules, RulesBuilder, Side, Winner};
use tafl_evaluation::{Evaluator, Heuristic, InstructionSet, Isa, MAX_EVAL, WithIsa};

use crate::score::WIN;
use crate::{Limit, Request, Searcher};

struct Minimax<I> {
    heuristic: Heuristic,
    isa: I,
    root_plies: usize,
}

/// Whether the side to move can escape or take the king.
fn can_finish(game: &Game) -> bool {
    game.legal_moves().into_iter().any(|mv| {
        let mut next = game.position().clone();
        next.make(mv);
        let mover = game.position().side_to_move();
        next.ending().is_some_and(|ending| {
            ending.winner == mover.into() && matches!(ending.reason, Reason::Escape | Reason::KingCaptured)
        })
    })
}

impl<I: Isa> Minimax<I> {
    /// For the side to move. The horizon never falls where the king can escape or be taken.
    fn score(&mut self, game: &mut Game, depth: u32) -> i32 {
        let ply = game.played().len() - self.root_plies;
        let side = game.position().side_to_move();
        let for_winner = |winner: Winner, stake: i32| match winner {
            Winner::Draw => 0,
            _ if winner == side.into() => stake,
            _ => -stake,
        };
        let is_cycle =
            game.since_last_capture().iter().rev().skip(1).take(ply).any(|&hash| hash == game.position().hash());
        match game.ending() {
            Some(ending) if !is_cycle || ending.reason != Reason::QuietLimit => {
                return for_winner(ending.winner, WIN - ply as i32);
            }
            _ if is_cycle => {
                return for_winner(game.rules().repetition_winner(!side).unwrap_or(Winner::Draw), MAX_EVAL);
            }
            _ => {}
        }
        if game.position().berserker().is_some() {
            return self.of_each_move(game, depth + 1).into_iter().max().unwrap();
        }
        if can_finish(game) {
            return WIN - ply as i32 - 1;
        }
        if depth == 0 && !(side == Side::Attackers && game.position().exits().any()) {
            self.heuristic.reset(game.position());
            return self.heuristic.evaluate(self.isa, game.position());
        }
        self.of_each_move(game, depth).into_iter().max().unwrap()
    }

    fn of_each_move(&mut self, game: &mut Game, depth: u32) -> Vec<i32> {
        let moves = game.legal_moves();
        let score = |mv| {
            game.play_unchecked(mv);
            let sign = if game.position().berserker().is_some() { 1 } else { -1 };
            let score = sign * self.score(game, depth.saturating_sub(1));
            game.take_back();
            score
        };
        moves.into_iter().map(score).collect()
    }
}

struct EachMove(Game, u32);

impl WithIsa for EachMove {
    type Output = Vec<i32>;

    fn run<I: Isa>(mut self, isa: I) -> Vec<i32> {
        let heuristic = Heuristic::new(self.0.rules());
        let root_plies = self.0.played().len();
        Minimax { heuristic, isa, root_plies }.of_each_move(&mut self.0, self.1)
    }
}

/// Few enough moves for plain minimax, and every way to end.
fn small_rules() -> impl Strategy<Value = Rules> {
    let boards =
        &["/2t2/5/t1K1t/5/2t2/", "/1t3/t1T2/2K2/4t/3t1/", "/7/3t3/3T3/1t1K1t1/7/3t3/7/", "/1c3/t1Nm1/1tK2/1M2c/3t1/"];
    let choices: [(&str, &[&str]); 13] = [
        ("board", boards),
        ("berserk", &["no", "no", "no", "may-capture", "must-capture", "must-move"]),
        ("king.jump", &["no", "no", "no", "restricted"]),
        ("escape", &["corner", "corner", "edge"]),
        ("attackers.range", &["1", "2"]),
        ("king.range", &["1", "2"]),
        ("defenders.range", &["1"]),
        ("king.taken_by", &["2", "4"]),
        ("self_capture", &["false", "true"]),
        ("exit_fort", &["false", "true"]),
        ("repetition.result", &["ignore", "draw", "attackers-win", "mover-wins", "mover-loses"]),
        ("repetition.count", &["2", "3"]),
        ("quiet_limit", &["0", "0", "7", "12"]),
    ];
    choices.map(|(_, values)| proptest::sample::select(values)).prop_map(move |values| {
        let mut builder = RulesBuilder::preset("brandubh").unwrap();
        choices.iter().zip(values).for_each(|((key, _), value)| builder.set(key, value).unwrap());
        builder.build().unwrap()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 800, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Past four plies the table may rightly give a deeper score than was asked for.
    #[test]
    fn without_pruning_every_move_has_its_minimax_score(rules in small_rules(), plies in 0..14usize, depth in 1..=4u32, seed: u64) {
        let (mut game, mut dice) = (Game::new(&rules), Dice::new(seed));
        // The search takes it that nobody lets a position come again in which he can win at once.
        for _ in 0..plies {
            if !can_finish(&game) {
                game = game.after_random_plies(1, &mut dice);
            }
        }
        prop_assume!(!can_finish(&game));
        let mut searcher = Searcher { prunes: false, ..Searcher::heuristic(&rules) };
        let request = Request { lines: usize::MAX, ..Request::new(Limit::Depth(depth)) };
        let analysis = searcher.search(&game, &request, &mut Dice::new(seed));
        let truths = InstructionSet::best().dispatch(EachMove(game.clone(), analysis.depth));
        for (mv, truth) in game.legal_moves().into_iter().zip(truths) {
            let found = analysis.variations.iter().find(|variation| variation.moves[0] == mv).unwrap();
            prop_assert_eq!(found.score.0, truth, "{:?} at depth {} after {:?} in\n{}", found, analysis.depth, game.played().iter().map(|made| made.mv()).collect::<Vec<_>>(), rules.to_toml());
        }
    }
}
