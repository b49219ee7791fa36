//! An agent as users name it, such as `neural:nodes=5000,net=my.net`.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use tafl_engine::Error;

use crate::book::Repertoire;
use crate::external::{External, Protocol};
use crate::search::{MAX_DEPTH, MAX_HASH, TranspositionTable, USUAL_HASH};
use crate::{Limit, Network, Request};

const DEFAULT_NODES: u64 = 10_000;
const DAY_MS: u64 = 86_400_000;

#[derive(Clone, Debug)]
pub(crate) enum AgentKind {
    Random,
    Heuristic(Request),
    Neural { request: Request, net: Option<PathBuf> },
    External(External),
}

/// An agent's name and options, checked but not yet tied to any rules.
#[derive(Clone, Debug)]
pub struct AgentSpec {
    text: String,
    pub(crate) kind: AgentKind,
    /// With its variety.
    pub(crate) book: Option<(PathBuf, f64)>,
}

impl AgentSpec {
    /// The agent as it was written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it is `neural` and names no network of its own.
    #[doc(hidden)]
    pub fn needs_network(&self) -> bool {
        matches!(self.kind, AgentKind::Neural { net: None, .. })
    }

    /// Whether it plays from a book that is not built in.
    #[doc(hidden)]
    pub fn names_book_file(&self) -> bool {
        self.book.as_ref().is_some_and(|(name, _)| name.is_file() || name.join(tafl_proofs::Claim::FILE).exists())
    }

    /// Opens the network and the book that it names, for a caller that does not know the rules yet.
    #[doc(hidden)]
    pub fn check_files(&self) -> Result<(), Error> {
        if let AgentKind::Neural { net: Some(path), .. } = &self.kind {
            Network::load(path)?;
        }
        self.book.iter().try_for_each(|(name, _)| Repertoire::open(name, 0.0, None).map(drop))
    }

    /// Whether the same dice always give the same move.
    pub fn is_repeatable(&self) -> bool {
        !matches!(self.kind, AgentKind::External(_)) && !matches!(self.limit(), Some(Limit::Time(_)))
    }

    /// How long it searches, if it is `heuristic` or `neural`.
    pub fn limit(&self) -> Option<Limit> {
        match &self.kind {
            AgentKind::Heuristic(request) | AgentKind::Neural { request, .. } => Some(request.limit),
            AgentKind::Random | AgentKind::External(_) => None,
        }
    }
}

struct Options<'a> {
    given: Vec<(&'a str, &'a str)>,
    asked_for: Vec<&'static str>,
}

impl<'a> Options<'a> {
    /// A comma starts a new option only before `word=`, and never inside a command's quotes.
    fn split(text: &'a str) -> Result<Options<'a>, Error> {
        let starts_option = |rest: &str| {
            rest.split_once('=').is_some_and(|(key, _)| key.trim().chars().all(|c| c.is_ascii_alphanumeric()))
        };
        let mut cuts: Vec<usize> =
            text.match_indices(',').map(|(at, _)| at).filter(|&at| starts_option(&text[at + 1..])).collect();
        cuts.push(text.len());
        let (mut given, mut start) = (Vec::<(&str, &str)>::new(), 0);
        for end in cuts.into_iter().filter(|_| !text.is_empty()) {
            let option = &text[start..end];
            let (key, value) =
                option.split_once('=').ok_or_else(|| Error::new(format!("`{option}` should be option=value")))?;
            if key.trim() == "cmd" && end < text.len() && shlex::split(value).is_none() {
                continue;
            }
            if given.iter().any(|known| known.0 == key.trim()) {
                return Err(Error::new(format!("`{key}` is given twice")));
            }
            given.push((key.trim(), value.trim()));
            start = end + 1;
        }
        Ok(Options { given, asked_for: Vec::new() })
    }

    fn text(&mut self, key: &'static str) -> Option<&'a str> {
        self.asked_for.push(key);
        let index = self.given.iter().position(|option| option.0 == key)?;
        Some(self.given.remove(index).1)
    }

    fn number<T: FromStr + PartialOrd + std::fmt::Display>(
        &mut self,
        key: &'static str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, Error> {
        let parse = |text: &str| {
            let number = text.replace('_', "").parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| {
                Error::new(format!("`{key}={text}` should be a number from {} to {}", range.start(), range.end()))
            })
        };
        self.text(key).map(parse).transpose()
    }

    fn request(&mut self) -> Result<Request, Error> {
        let depth = self.number("depth", 1..=MAX_DEPTH)?.map(Limit::Depth);
        let nodes = self.number("nodes", 1..=1_000_000_000_000)?.map(Limit::Nodes);
        let time = self.number("ms", 1..=DAY_MS)?.map(|ms| Limit::Time(Duration::from_millis(ms)));
        let mut limits = [depth, nodes, time].into_iter().flatten();
        let mut request = Request::new(limits.next().unwrap_or(Limit::Nodes(DEFAULT_NODES)));
        if limits.next().is_some() {
            return Err(Error::new("give only one of depth=, nodes= and ms="));
        }
        request.noise = self.number("noise", 0.0..=1.0)?.unwrap_or(0.0);
        request.hash = self.number("hash", 1..=MAX_HASH)?.unwrap_or(USUAL_HASH);
        if request.hash > USUAL_HASH && !TranspositionTable::is_affordable(request.hash) {
            return Err(Error::new(format!("`hash={}` is more megabytes than this machine can give", request.hash)));
        }
        Ok(request)
    }

    fn book(&mut self) -> Result<Option<(PathBuf, f64)>, Error> {
        match (self.text("book"), self.number("variety", 0.0..=1.0)?) {
            (None, Some(_)) => Err(Error::new("`variety` needs a book=FILE")),
            (book, variety) => Ok(book.map(|book| (book.into(), variety.unwrap_or(0.0)))),
        }
    }

    fn external(&mut self, protocol: Protocol) -> Result<External, Error> {
        let command = self.text("cmd").and_then(shlex::split).filter(|words| !words.is_empty());
        Ok(External {
            protocol,
            command: command
                .ok_or_else(|| Error::new("it needs cmd=PROGRAM, with any arguments quoted as in a shell"))?,
            folder: self.text("dir").map(PathBuf::from),
            think: self.number("ms", 1..=DAY_MS)?.map(Duration::from_millis),
            grace: Duration::from_millis(self.number("grace", 0..=DAY_MS)?.unwrap_or(5000)),
        })
    }

    fn finish(self) -> Result<(), Error> {
        let Some((key, _)) = self.given.first() else { return Ok(()) };
        let known = self.asked_for.join(", ");
        Err(Error::new(format!("unknown option `{key}`; it takes {known}")).suggesting(key, self.asked_for))
    }
}

fn parse(text: &str) -> Result<AgentSpec, Error> {
    const NAMES: [&str; 6] = ["random", "heuristic", "neural", "otep", "uci", "bologna"];
    if text.contains(char::is_control) {
        return Err(Error::new("an agent is one line of text"));
    }
    let (name, options) = text.split_once(':').unwrap_or((text, ""));
    let mut options = Options::split(options)?;
    let kind = match name {
        "random" => AgentKind::Random,
        "heuristic" => AgentKind::Heuristic(options.request()?),
        "neural" => AgentKind::Neural {
            request: Request { thrift: options.number("thrift", 0.0..=1000.0)?, ..options.request()? },
            net: options.text("net").map(PathBuf::from),
        },
        "otep" => AgentKind::External(options.external(Protocol::Otep)?),
        "uci" => AgentKind::External(options.external(Protocol::Uci)?),
        "bologna" => AgentKind::External(options.external(Protocol::Bologna)?),
        _ => {
            return Err(Error::new(format!("the agents are {}", NAMES.join(", "))).suggesting(name, NAMES));
        }
    };
    let book = if matches!(kind, AgentKind::External(_)) { None } else { options.book()? };
    options.finish().map(|()| AgentSpec { text: text.to_owned(), kind, book })
}

impl FromStr for AgentSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<AgentSpec, Error> {
        let text = text.trim();
        parse(text).map_err(|error| error.at(format_args!("agent `{}`", text.escape_debug())))
    }
}
