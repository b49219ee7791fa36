//! Other programs as agents.

mod otep;
mod process;
mod uci;

use std::path::{Path, PathBuf};
use std::time::Duration;

use process::Process;
use tafl_engine::{Dice, Error, Game, Move, Reason, Rules, RulesBuilder, Side, Winner};

use crate::{Agent, Choice, Forfeit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    Otep,
    Uci,
}

/// Another program, as an agent's options describe it.
#[derive(Clone, Debug)]
pub(crate) struct External {
    pub protocol: Protocol,
    pub command: Vec<String>,
    pub folder: Option<PathBuf>,
    /// Unset, an `otep` program is given no clock and keeps to its own settings.
    pub think: Option<Duration>,
    /// How long past `think` an answer may come.
    pub grace: Duration,
}

impl External {
    fn think_time(&self) -> Duration {
        // With no clock, OpenTafl thinks for ten seconds unless its settings say otherwise.
        self.think.unwrap_or(Duration::from_secs(if self.protocol == Protocol::Otep { 10 } else { 1 }))
    }

    fn patience(&self) -> Duration {
        self.think_time() + self.grace
    }
}

/// One protocol's side of the conversation with a running program.
trait Dialogue: Send {
    fn greet(&mut self, process: &mut Process) -> Result<(), Forfeit>;
    fn start_game(&mut self, process: &mut Process) -> Result<(), Forfeit>;
    /// The text of the program's move.
    fn ask(&mut self, process: &mut Process, game: &Game) -> Result<String, Forfeit>;
    fn end_game(&mut self, _process: &Process, _winner: Winner) {}
    fn farewell(&self) -> &'static str;
}

/// A program that has been found, and can be told the rules.
#[derive(Clone)]
pub(crate) struct Launcher {
    external: External,
    program: PathBuf,
    rules_string: String,
}

impl Launcher {
    /// Also gives the ways in which the program's rules will differ from ours.
    pub fn new(external: &External, rules: &Rules) -> Result<(Launcher, Vec<String>), Error> {
        let folder = external.folder.as_deref().unwrap_or(Path::new("."));
        let folder = folder.canonicalize().map_err(|error| Error::new(format!("dir={}: {error}", folder.display())))?;
        let name = &external.command[0];
        let program = which::which_in(name, std::env::var_os("PATH"), folder)
            .map_err(|_| Error::new(format!("there is no program `{name}` that can be run")))?;
        let (rules_string, warnings) = match external.protocol {
            Protocol::Otep => rules.to_opentafl()?,
            Protocol::Uci => (String::new(), uci::warnings(rules)?),
        };
        Ok((Launcher { external: external.clone(), program, rules_string }, warnings))
    }

    /// The endings of `rules` that the program will not know of, or will take for another result.
    pub fn untold_endings(&self, rules: &Rules) -> Result<Vec<Reason>, Error> {
        let told = match self.external.protocol {
            Protocol::Otep => RulesBuilder::opentafl(&self.rules_string)?.build()?,
            Protocol::Uci => Rules::preset("copenhagen")?,
        };
        let repetition = |rules: &Rules| {
            (rules.repetition_count(), [Side::Attackers, Side::Defenders].map(|side| rules.repetition_winner(side)))
        };
        let differences = [
            (Reason::Repetition, repetition(rules) != repetition(&told)),
            (Reason::QuietLimit, rules.quiet_limit() != told.quiet_limit()),
        ];
        Ok(differences.into_iter().filter_map(|(reason, differs)| differs.then_some(reason)).collect())
    }

    pub fn create(&self) -> Box<dyn Agent> {
        let dialogue: Box<dyn Dialogue> = match self.external.protocol {
            Protocol::Otep => Box::new(otep::Otep::new(&self.external, &self.rules_string)),
            Protocol::Uci => Box::new(uci::Uci(self.external.clone())),
        };
        Box::new(ExternalAgent { launcher: self.clone(), dialogue, process: None, is_new_game: true })
    }
}

struct ExternalAgent {
    launcher: Launcher,
    dialogue: Box<dyn Dialogue>,
    process: Option<Process>,
    is_new_game: bool,
}

impl Agent for ExternalAgent {
    fn start_game(&mut self) {
        self.is_new_game = true;
    }

    fn end_game(&mut self, winner: Winner) {
        if let Some(process) = &self.process {
            self.dialogue.end_game(process, winner);
        }
    }

    /// Any fault drops the process, which kills it; the next game starts another.
    fn choose(&mut self, game: &Game, _: &mut Dice) -> Result<Choice, Forfeit> {
        let Launcher { external, program, .. } = &self.launcher;
        let is_fresh = self.process.is_none();
        let start = || Process::start(program, &external.command[1..], external.folder.as_deref());
        let mut process = self.process.take().map_or_else(start, Ok)?;
        match self.ask(&mut process, is_fresh, game) {
            Ok(mv) => {
                self.process = Some(process);
                Ok(Choice { mv, score: None })
            }
            Err(cause) => Err(process.with_last_words(cause)),
        }
    }
}

impl ExternalAgent {
    fn ask(&mut self, process: &mut Process, is_fresh: bool, game: &Game) -> Result<Move, Forfeit> {
        if is_fresh {
            self.dialogue.greet(process)?;
        }
        if std::mem::take(&mut self.is_new_game) || is_fresh {
            self.dialogue.start_game(process)?;
        }
        let text = self.dialogue.ask(process, game)?;
        let mv = text.parse::<Move>().and_then(|mv| game.position().check(mv).map(|()| mv));
        mv.map_err(|error| Forfeit(format!("moved illegally: {error}")))
    }
}

impl Drop for ExternalAgent {
    fn drop(&mut self) {
        if let Some(process) = self.process.take() {
            process.dismiss(self.dialogue.farewell());
        }
    }
}
