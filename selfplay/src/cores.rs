//! Sharing a few cores among many games, so that a search by the clock still has a core to itself.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use tafl_agents::{Agent, Choice, Forfeit};
use tafl_engine::{Dice, Game, Winner};

pub(crate) struct Cores {
    free: Mutex<usize>,
    freed: Condvar,
}

struct Taken<'a>(&'a Cores);

impl Cores {
    pub fn new(count: usize) -> Arc<Cores> {
        Arc::new(Cores { free: Mutex::new(count.max(1)), freed: Condvar::new() })
    }

    fn take(&self) -> Taken<'_> {
        let free = self.free.lock().unwrap_or_else(PoisonError::into_inner);
        *self.freed.wait_while(free, |free| *free == 0).unwrap_or_else(PoisonError::into_inner) -= 1;
        Taken(self)
    }
}

impl Drop for Taken<'_> {
    fn drop(&mut self) {
        *self.0.free.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        self.0.freed.notify_one();
    }
}

/// An agent that waits for a core before it thinks.
pub(crate) struct Queued(pub Box<dyn Agent>, pub Arc<Cores>);

impl Agent for Queued {
    fn start_game(&mut self) {
        self.0.start_game();
    }

    fn see_last_position(&mut self, game: &Game) {
        self.0.see_last_position(game);
    }

    fn end_game(&mut self, winner: Winner) {
        self.0.end_game(winner);
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Choice, Forfeit> {
        let _core = self.1.take();
        self.0.choose(game, dice)
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use tafl_agents::Entrant;

    use super::*;

    /// How many are thinking, and the most that ever were.
    struct Counted(Arc<[AtomicUsize; 2]>);

    impl Agent for Counted {
        fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Choice, Forfeit> {
            self.0[1].fetch_max(self.0[0].fetch_add(1, SeqCst) + 1, SeqCst);
            std::thread::sleep(std::time::Duration::from_millis(1));
            self.0[0].fetch_sub(1, SeqCst);
            Ok(Choice::new(game.random_move(dice).unwrap(), None))
        }
    }

    /// Moves only when eight wait.
    struct Together(Arc<std::sync::Barrier>);

    impl Agent for Together {
        fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Choice, Forfeit> {
            self.0.wait();
            Ok(Choice::new(game.random_move(dice).unwrap(), None))
        }
    }

    #[test]
    fn a_batched_entrant_has_many_games_at_once_and_its_opponent_no_more_than_the_threads() {
        let (counts, barrier) = (Arc::<[AtomicUsize; 2]>::default(), Arc::new(std::sync::Barrier::new(8)));
        let seen = counts.clone();
        let batched = Entrant::new("together", move || Box::new(Together(barrier.clone()))).batched(8);
        let counted = Entrant::new("counted", move || Box::new(Counted(counts.clone())));
        let rules = tafl_engine::Rules::preset("copenhagen").unwrap();
        let mut plan = crate::Plan::selfplay(&rules, batched, counted, 8).with_max_plies(6);
        plan.threads = 1;
        plan.play(None, |_| ControlFlow::Continue(())).unwrap();
        assert_eq!(seen[1].load(SeqCst), 1);
    }
}
