//! `tafl serve`.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use tafl_agents::{Book, Network};
use tafl_board::{Server, Settings};
use tafl_console::flags::{OptionalVariantFlags, OutputFlag, ThreadsFlag};
use tafl_jobs::Job;
use tafl_records::{Error, Result, Run};

/// Play and explore games in a browser
#[derive(Args)]
#[command(after_help = "Example:\n  tafl serve --variant my-rules.toml --net out/mine/best.net")]
pub struct Serve {
    #[command(flatten)]
    variant: OptionalVariantFlags,
    /// The network for that variant [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// The book for that variant [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// A run whose games to look through
    #[arg(long)]
    run: Option<PathBuf>,
    /// The port; 0 takes any that is free
    #[arg(long, default_value_t = 8011)]
    port: u16,
    /// The address to listen on; anyone who can reach it can use the board
    #[arg(long, default_value = "127.0.0.1", value_name = "ADDRESS")]
    host: IpAddr,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    output: OutputFlag,
}

impl Serve {
    pub fn run(self, job: &Job) -> Result<()> {
        let network = self.net.as_deref().map(Network::load).transpose()?;
        let book = self.book.as_deref().map(Book::named).transpose()?;
        let run = self.run.as_deref().map(Run::open).transpose()?;
        let of_files = book
            .as_ref()
            .map(Book::rules)
            .or(run.as_ref().map(|run| &run.manifest().rules))
            .or(network.as_ref().map(Network::rules));
        let is_chosen = of_files.is_some() || self.variant.variant.is_some() || !self.variant.set.is_empty();
        let rules = self.variant.rules(of_files)?;
        network
            .iter()
            .try_for_each(|network| network.check_rules(&rules))
            .map_err(|error| Error::input("--net", error))?;
        book.iter().try_for_each(|book| book.check_rules(&rules)).map_err(|error| Error::input("--book", error))?;
        let address = SocketAddr::new(self.host, self.port);
        let server = Server::bind(
            Settings { address, rules, is_chosen, network, book, run, searches: self.threads.get() },
            job,
        )?;
        let url = server.url()?;
        self.output.answer(json!({ "url": url }), &url)?.print()?;
        tafl_console::note("Open that address in a browser. Ctrl-C stops the server.");
        server.run(job)
    }
}
