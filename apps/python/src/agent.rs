//! `tafl.Agent`.

use std::sync::Mutex;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyType;
use tafl_agents::{AgentSpec, Entrant};
use tafl_engine::{Dice, Rules};
use tafl_jobs::Job;
use tafl_records::Error;

use crate::errors::{OrRaise, within};
use crate::game::Game;
use crate::jobs;

/// One of tafl's agents as a function from a game to its move, such as the opponent in an environment.
///
/// >>> game = Game("brandubh", position="/2tK3/7/7/t6/7/7/7/", side="defenders")
/// >>> Agent("neural:nodes=1000")(game)
/// 'd1-g1'
#[pyclass(module = "tafl", frozen)]
pub struct Agent {
    spec: AgentSpec,
    seed: u64,
    /// None before its first move, and after one that was stopped.
    player: Mutex<Option<Player>>,
}

struct Player {
    rules: Rules,
    agent: Box<dyn tafl_agents::Agent>,
    dice: Dice,
    job: Job,
}

#[pymethods]
impl Agent {
    #[new]
    #[pyo3(signature = (spec, seed=0))]
    fn new(spec: &str, seed: i128) -> PyResult<Agent> {
        let spec: AgentSpec = spec.parse().or_raise()?;
        spec.check_files().or_raise()?;
        Ok(Agent { spec, seed: within("seed", seed, 0, u64::MAX)?, player: Mutex::new(None) })
    }

    /// The agent as it was written.
    #[getter]
    fn spec(&self) -> &str {
        self.spec.text()
    }

    fn __call__(&self, py: Python, game: &Bound<Game>) -> PyResult<String> {
        let game = game.try_borrow()?.0.clone();
        let spec = self.spec.clone();
        let seed = self.seed;
        if let Some(ending) = game.ending() {
            return Err(PyValueError::new_err(format!("the game is over ({}, {})", ending.winner, ending.reason)));
        }
        let ready =
            self.player.lock().ok().and_then(|mut player| player.take_if(|player| player.rules == *game.rules()));
        let job = ready.as_ref().map_or_else(Job::default, |player| player.job.clone());
        let (mv, player) = jobs::run(py, &job.clone(), move || {
            let prepare = || {
                let agent = Entrant::prepare(&spec, game.rules())?.stopped_by(job.stop_flag()).create();
                Ok::<_, Error>(Player { rules: game.rules().clone(), agent, dice: Dice::new(seed), job })
            };
            let mut player = ready.map_or_else(prepare, Ok)?;
            let choice = player.agent.choose(&game, &mut player.dice);
            Ok((choice.map_err(|cause| Error::System(format!("agent `{}` {cause}", spec.text())))?.mv, player))
        })?;
        if let Ok(mut kept) = self.player.lock() {
            *kept = Some(player);
        }
        Ok(mv.to_string())
    }

    fn __repr__(&self) -> String {
        format!("<Agent {}>", self.spec.text())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (&str, u64)) {
        (py.get_type::<Agent>(), (self.spec.text(), self.seed))
    }
}
