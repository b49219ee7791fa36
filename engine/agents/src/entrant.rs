//! An agent made ready for one variant, of which each thread creates its own copy.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tafl_engine::{Dice, Error, Game, Reason, Rules};

use crate::agent::{RandomAgent, SearchAgent};
use crate::book::{BookAgent, Repertoire};
use crate::external::{Differences, Launcher};
use crate::spec::AgentKind;
use crate::{Agent, AgentSpec, Book, Choice, Forfeit, Network, Request, Searcher};

#[derive(Clone)]
enum Source {
    Search(Rules, Option<Arc<Network>>, Request),
    Other(Arc<dyn Fn() -> Box<dyn Agent> + Send + Sync>),
}

fn new_searcher(rules: &Rules, network: &Option<Arc<Network>>) -> Searcher {
    network.clone().map_or_else(|| Searcher::heuristic(rules), Searcher::neural)
}

/// A named source of agents.
#[derive(Clone)]
pub struct Entrant {
    name: String,
    source: Source,
    book: Option<Repertoire>,
    warnings: Vec<String>,
    untold_endings: Vec<Reason>,
    batch_size: Option<usize>,
}

impl Entrant {
    /// An entrant of your own making.
    pub fn new(name: &str, create: impl Fn() -> Box<dyn Agent> + Send + Sync + 'static) -> Entrant {
        Entrant::of(name, Source::Other(Arc::new(create)))
    }

    /// A search over `network`, or over the heuristic if there is none.
    fn searching(name: &str, rules: &Rules, network: Option<Arc<Network>>, request: Request) -> Entrant {
        Entrant::of(name, Source::Search(rules.clone(), network, request))
    }

    fn of(name: &str, source: Source) -> Entrant {
        Entrant {
            name: name.to_owned(),
            source,
            book: None,
            warnings: Vec::new(),
            untold_endings: Vec::new(),
            batch_size: None,
        }
    }

    /// Loads whatever `spec` names, and checks that it can play these rules.
    pub fn prepare(spec: &AgentSpec, rules: &Rules) -> Result<Entrant, Error> {
        Entrant::prepare_with(spec, rules, None)
    }

    /// As [`Entrant::prepare`], with a network to use in place of the built-in one.
    pub fn prepare_with(spec: &AgentSpec, rules: &Rules, network: Option<Arc<Network>>) -> Result<Entrant, Error> {
        let name = spec.text();
        let prepare = || match &spec.kind {
            AgentKind::Random => Ok(Entrant::new(name, || Box::new(RandomAgent))),
            AgentKind::Heuristic(request) => Ok(Entrant::searching(name, rules, None, request.clone())),
            AgentKind::Neural { request, net } => {
                let network = match net {
                    Some(path) => Arc::new(Network::load(path)?),
                    None => network.or_else(|| Network::built_in(rules).map(Arc::new)).ok_or_else(|| {
                        Error::new(format!(
                            "no network is built in for {}; use `heuristic`, or train one with `tafl learn` and name it with net=FILE",
                            rules.name()
                        ))
                    })?,
                };
                network.check_rules(rules)?;
                Ok(Entrant::searching(name, rules, Some(network), request.clone()))
            }
            AgentKind::External(program) => {
                let (launcher, Differences { warnings, untold_endings }) = Launcher::new(program, rules)?;
                Ok(Entrant { warnings, untold_endings, ..Entrant::new(name, move || launcher.create()) })
            }
        };
        let open_book = |(name, variety): &(std::path::PathBuf, f64)| Repertoire::open(name, *variety, Some(rules));
        let with_book = |entrant| Ok(Entrant { book: spec.book.as_ref().map(open_book).transpose()?, ..entrant });
        prepare().and_then(with_book).map_err(|error: Error| error.at(format_args!("agent `{name}`")))
    }

    /// The same entrant under another name.
    pub fn renamed(self, name: &str) -> Entrant {
        Entrant { name: name.to_owned(), ..self }
    }

    /// The same entrant as a judge of positions, who takes neither side's view, and has no thrift unless it was asked for.
    pub fn impartial(mut self) -> Entrant {
        if let Source::Search(_, _, request) = &mut self.source {
            request.thrift.get_or_insert(0.0);
        }
        self
    }

    /// The same entrant, whose searches answer at once when `stop` is raised.
    pub fn stopped_by(mut self, stop: Arc<AtomicBool>) -> Entrant {
        if let Source::Search(_, _, request) = &mut self.source {
            request.stop = stop;
        }
        self
    }

    /// For an entrant whose agents wait for one another, to be answered together by a model on a GPU, say.
    /// A run keeps this many games under way, however few its threads.
    pub fn batched(self, size: usize) -> Entrant {
        Entrant { batch_size: Some(size), ..self }
    }

    /// See [`Entrant::batched`].
    pub fn batch_size(&self) -> Option<usize> {
        self.batch_size
    }

    /// What tables call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The ways in which it plays by slightly different rules.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The endings whose rule its protocol cannot tell it.
    #[doc(hidden)]
    pub fn untold_endings(&self) -> &[Reason] {
        &self.untold_endings
    }

    /// The network that it plays with.
    pub fn network(&self) -> Option<&Arc<Network>> {
        match &self.source {
            Source::Search(_, network, _) => network.as_ref(),
            Source::Other(_) => None,
        }
    }

    /// The book that it plays from.
    pub fn book(&self) -> Option<&Arc<Book>> {
        match &self.book {
            Some(Repertoire::Book(book, _)) => Some(book),
            _ => None,
        }
    }

    /// A hash of the book or the proof that it plays from.
    #[doc(hidden)]
    pub fn book_fingerprint(&self) -> Option<String> {
        self.book.as_ref().map(Repertoire::fingerprint)
    }

    /// Its move from its book, if that has one.
    #[doc(hidden)]
    pub fn book_choice(&self, game: &Game, dice: &mut Dice) -> Result<Option<Choice>, Forfeit> {
        self.book.as_ref().map_or(Ok(None), |book| book.choose(game, dice))
    }

    /// Its search and the request that it makes of it, if it is one of ours that searches.
    pub fn searcher(&self) -> Option<(Searcher, Request)> {
        let Source::Search(rules, network, request) = &self.source else { return None };
        Some((new_searcher(rules, network), request.clone()))
    }

    /// A new agent.
    pub fn create(&self) -> Box<dyn Agent> {
        let agent: Box<dyn Agent> = match &self.source {
            Source::Other(create) => create(),
            Source::Search(rules, network, request) => {
                Box::new(SearchAgent { searcher: new_searcher(rules, network), request: request.clone() })
            }
        };
        match self.book.clone() {
            Some(repertoire) => Box::new(BookAgent { repertoire, otherwise: agent }),
            None => agent,
        }
    }
}
