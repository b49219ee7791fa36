//! Starting and stopping.

use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use tafl_agents::{Book, Network};
use tafl_engine::Rules;
use tafl_jobs::Job;
use tafl_records::{Error, Result, Run};
use tokio::sync::Semaphore;

use crate::archive::Archive;
use crate::routes::{App, router};
use crate::shelf::Shelf;
use crate::variants::Variants;

/// What to serve, and where. The server reads no file once it has started.
pub struct Settings {
    pub address: SocketAddr,
    /// The variant that the page opens with.
    pub rules: Rules,
    /// Whether the user asked for it, so that it overrides the one that the page remembers.
    pub is_chosen: bool,
    pub network: Option<Network>,
    pub book: Option<Book>,
    pub run: Option<Run>,
    /// How many searches may run at once.
    pub searches: usize,
}

/// A server that has its port.
pub struct Server {
    listener: TcpListener,
    app: Arc<App>,
}

fn system(error: std::io::Error) -> Error {
    Error::System(format!("the server failed: {error}"))
}

impl Server {
    pub fn bind(settings: Settings, job: &Job) -> Result<Server> {
        let address = settings.address;
        let listener = TcpListener::bind(address).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => Error::input(
                format_args!("--port {}", address.port()),
                "this port is in use; choose another, or --port 0 for any that is free",
            ),
            _ => Error::input(format_args!("--host {} --port {}", address.ip(), address.port()), error),
        })?;
        let mut variants = Variants::presets();
        let chosen = variants.equip(&settings.rules, settings.network, settings.book);
        let archive =
            settings.run.map(|run| Archive::of_run(&run, variants.add(&run.manifest().rules), job)).transpose()?;
        let app = App {
            first_variant: chosen,
            is_chosen: settings.is_chosen,
            shelf: Shelf::new(variants, archive),
            searches: Arc::new(Semaphore::new(settings.searches)),
            is_local: address.ip().is_loopback(),
        };
        Ok(Server { listener, app: Arc::new(app) })
    }

    /// Where a browser on this machine finds it.
    pub fn url(&self) -> Result<String> {
        let mut address = self.listener.local_addr().map_err(system)?;
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() {
                IpAddr::from([127, 0, 0, 1])
            } else {
                std::net::Ipv6Addr::LOCALHOST.into()
            });
        }
        Ok(format!("http://{address}/"))
    }

    /// Serves until the job is stopped.
    pub fn run(self, job: &Job) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(system)?;
        self.listener.set_nonblocking(true).map_err(system)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(self.listener) }).map_err(system)?;
        runtime.spawn(axum::serve(listener, router(self.app)).into_future());
        runtime.block_on(async {
            while job.check().is_ok() {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        });
        Ok(())
    }
}
