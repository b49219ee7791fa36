//! Other programs as agents.

mod bologna;
mod otep;
mod process;
mod uci;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use process::{Output, Process};
use tafl_engine::{Dice, Error, Game, Move, Reason, Rules, RulesBuilder, Side, Winner};
use uci::{Told, USUAL_RULES, Uci};

use crate::{Agent, Choice, Forfeit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    Otep,
    Uci,
    Bologna,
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
        self.think.unwrap_or(Duration::from_secs(match self.protocol {
            // With no clock, OpenTafl thinks this long unless its settings say otherwise.
            Protocol::Otep => 10,
            Protocol::Uci => 1,
            // The competition's limit.
            Protocol::Bologna => 60,
        }))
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
    rules: Rules,
    /// For `otep`.
    rules_string: String,
    /// Bologna's clients all come to one port, so the games of a run take turns to await them.
    turn_to_listen: Arc<Mutex<()>>,
}

/// How a program's idea of the rules differs from ours.
pub(crate) struct Differences {
    pub warnings: Vec<String>,
    /// The endings that it will not know of, or will take for another result.
    pub untold_endings: Vec<Reason>,
}

fn untold_endings(rules: &Rules, told: &Rules) -> Vec<Reason> {
    let repetition = |rules: &Rules| {
        (rules.repetition_count(), [Side::Attackers, Side::Defenders].map(|side| rules.repetition_winner(side)))
    };
    let differences = [
        (Reason::Repetition, repetition(rules) != repetition(told)),
        (Reason::QuietLimit, rules.quiet_limit() != told.quiet_limit()),
    ];
    differences.into_iter().filter_map(|(reason, differs)| differs.then_some(reason)).collect()
}

impl Launcher {
    pub fn new(external: &External, rules: &Rules) -> Result<(Launcher, Differences), Error> {
        let folder = external.folder.as_deref().unwrap_or(Path::new("."));
        let folder = folder.canonicalize().map_err(|error| Error::new(format!("dir={}: {error}", folder.display())))?;
        let name = &external.command[0];
        let program = which::which_in(name, std::env::var_os("PATH"), folder)
            .map_err(|_| Error::new(format!("there is no program `{name}` that can be run")))?;
        let mut launcher = Launcher {
            external: external.clone(),
            program,
            rules: rules.clone(),
            rules_string: String::new(),
            turn_to_listen: Arc::default(),
        };
        let mut warnings = Vec::new();
        let told = match external.protocol {
            Protocol::Otep => {
                (launcher.rules_string, warnings) = rules.to_opentafl()?;
                RulesBuilder::opentafl(&launcher.rules_string)?.build()?
            }
            Protocol::Uci => launcher.rules_over_uci()?,
            Protocol::Bologna => bologna::check(external, rules)?,
        };
        if external.protocol != Protocol::Otep && told != *rules {
            let (theirs, ours) = (told.name(), rules.name());
            warnings.push(format!("it could not be told the rules, so it will take {ours} for {theirs}"));
        }
        Ok((launcher, Differences { warnings, untold_endings: untold_endings(rules, &told) }))
    }

    fn start(&self) -> Result<Process, Forfeit> {
        Process::start(&self.program, &self.external.command[1..], self.external.folder.as_deref(), Output::Read)
    }

    fn uci(&self) -> Uci {
        Uci { external: self.external.clone(), rules: self.rules.clone() }
    }

    /// The rules that a `uci` program will play by, found by asking it. If it fails here, its games will say how.
    fn rules_over_uci(&self) -> Result<Rules, Error> {
        let usual = Rules::preset(USUAL_RULES)?;
        if usual == self.rules {
            return Ok(usual);
        }
        match self.start().and_then(|mut process| self.uci().tell_rules(&mut process)) {
            Ok(Told::Accepted) => Ok(self.rules.clone()),
            Ok(Told::Refused(cause)) => Err(Error::new(format!("it refuses the rules: {cause}"))),
            Ok(Told::Nothing) | Err(_) => Ok(usual),
        }
    }

    pub fn create(&self) -> Box<dyn Agent> {
        let dialogue: Box<dyn Dialogue> = match self.external.protocol {
            Protocol::Otep => Box::new(otep::Otep::new(&self.external, &self.rules_string)),
            Protocol::Uci => Box::new(self.uci()),
            Protocol::Bologna => return Box::new(bologna::BolognaAgent::new(self.clone())),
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
        let is_fresh = self.process.is_none();
        let mut process = self.process.take().map_or_else(|| self.launcher.start(), Ok)?;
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
