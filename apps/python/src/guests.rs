//! Python's functions as agents. Games run on their own threads, and every call is made on the caller's.

use std::sync::mpsc::{self, Receiver, Sender};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tafl_agents::{Agent, Choice, Entrant, Forfeit};
use tafl_engine::{Dice, Game, Move};
use tafl_jobs::Job;
use tafl_records::Result;

use crate::game::read_move;
use crate::jobs::{self, Event};

#[derive(FromPyObject)]
pub struct Guest {
    name: String,
    function: Py<PyAny>,
    /// If it takes a list of games, how many at most.
    size: Option<usize>,
}

struct Question {
    game: Game,
    answer: Sender<Result<Move, Forfeit>>,
}

enum Message {
    /// A thread has begun to play games, or has played its last. Each says so once for each guest.
    Arrived,
    Left,
    Asks(usize, Box<Question>),
}

/// Stands for a guest on one thread.
struct Proxy {
    guest: usize,
    host: Sender<Event<Message>>,
}

impl Agent for Proxy {
    fn choose(&mut self, game: &Game, _: &mut Dice) -> Result<Choice, Forfeit> {
        let (answer, answered) = mpsc::channel();
        let question = Box::new(Question { game: game.clone(), answer });
        let _ = self.host.send(Event::Message(Message::Asks(self.guest, question)));
        // No answer comes only once the job is stopped, and then no game is recorded.
        answered.recv().unwrap_or_else(|_| Err(Forfeit::new("was stopped"))).map(|mv| Choice::new(mv, None))
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let _ = self.host.send(Event::Message(Message::Left));
    }
}

impl Guest {
    fn answer(&self, py: Python, questions: &[Question]) -> PyResult<()> {
        let mut games = questions.iter().map(|question| crate::game::Game(question.game.clone()));
        let function = self.function.bind(py);
        let moves: Vec<Bound<PyAny>> = match self.size {
            None => vec![function.call1((games.next(),))?],
            Some(_) => {
                let moves = function.call1((Vec::from_iter(games),))?;
                moves.try_iter()?.take(questions.len() + 1).collect::<PyResult<_>>()?
            }
        };
        if moves.len() != questions.len() {
            let cause = format!("{} should give one move for each of its {} games", self.name, questions.len());
            return Err(PyValueError::new_err(cause));
        }
        for (mv, Question { game, answer }) in moves.iter().zip(questions) {
            let mv = read_move(mv, game.rules()).inspect_err(|error| {
                let _ = error.add_note(py, format!("It was the answer of {}.", self.name));
            })?;
            let _ = answer.send(mv.map_err(|error| Forfeit::new(format!("moved illegally: {error}"))));
        }
        Ok(())
    }
}

pub struct Host {
    guests: Vec<Option<Guest>>,
    channel: (Sender<Event<Message>>, Receiver<Event<Message>>),
}

impl Host {
    pub fn new(guests: Vec<Option<Guest>>) -> Host {
        Host { guests, channel: mpsc::channel() }
    }

    pub fn entrants(&self) -> Vec<Option<Entrant>> {
        let entrant = |index: usize, guest: &Guest| {
            let host = self.channel.0.clone();
            let entrant = Entrant::new(&guest.name, move || {
                let _ = host.send(Event::Message(Message::Arrived));
                Box::new(Proxy { guest: index, host: host.clone() })
            });
            guest.size.into_iter().fold(entrant, Entrant::batched)
        };
        self.guests.iter().enumerate().map(|(index, guest)| Some(entrant(index, guest.as_ref()?))).collect()
    }

    /// Answers the games of `work`. Batches are answered once every game waits for one, or none has come for a while.
    pub fn run<T: Send + 'static>(
        self,
        py: Python,
        job: &Job,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let Host { guests, channel } = self;
        let guest_count = guests.iter().flatten().count();
        let mut proxies = 0;
        let mut waiting: Vec<Vec<Question>> = guests.iter().map(|_| Vec::new()).collect();
        jobs::serve(py, job, channel, work, move |message| {
            let is_quiet = message.is_none();
            match message {
                Some(Message::Arrived) => proxies += 1,
                Some(Message::Left) => proxies -= 1,
                Some(Message::Asks(guest, question)) => waiting[guest].push(*question),
                None => {}
            }
            let all_wait = waiting.iter().map(Vec::len).sum::<usize>() * guest_count >= proxies;
            for (guest, questions) in guests.iter().zip(&mut waiting) {
                if let Some(guest) = guest.as_ref().filter(|guest| guest.size.is_none() || all_wait || is_quiet) {
                    questions.chunks(guest.size.unwrap_or(1).max(1)).try_for_each(|batch| guest.answer(py, batch))?;
                    questions.clear();
                }
            }
            Ok(())
        })
    }
}
