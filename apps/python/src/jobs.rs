//! Long work, on a thread of its own so that Python's can hear Ctrl-C.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use tafl_jobs::Job;
use tafl_records::Result;

use crate::errors::OrRaise;

const SIGNAL_PERIOD: Duration = Duration::from_millis(50);
/// Work that has not stopped by now is waiting on another program, and is left to end by itself.
const STOPPING_TIME: Duration = Duration::from_secs(2);

/// What the waiting thread hears.
pub enum Event<M> {
    Message(M),
    Done,
}

/// Says that the work is done, even if it panics.
struct Herald<M>(Sender<Event<M>>);

impl<M> Drop for Herald<M> {
    fn drop(&mut self) {
        let _ = self.0.send(Event::Done);
    }
}

/// Waits for `work` without holding the interpreter. An error of Python's stops the job, and is raised.
pub fn run<T: Send + 'static>(py: Python, job: &Job, work: impl FnOnce() -> Result<T> + Send + 'static) -> PyResult<T> {
    serve(py, job, mpsc::channel::<Event<()>>(), work, |_| Ok(()))
}

/// The same, while `hear` takes each message of the work, or None if there has been none for a while.
pub fn serve<M: Send + 'static, T: Send + 'static>(
    py: Python,
    job: &Job,
    (sender, mut events): (Sender<Event<M>>, Receiver<Event<M>>),
    work: impl FnOnce() -> Result<T> + Send + 'static,
    mut hear: impl FnMut(Option<M>) -> PyResult<()>,
) -> PyResult<T> {
    let worker = std::thread::Builder::new().stack_size(8 << 20).spawn(move || {
        let _herald = Herald(sender);
        work()
    })?;
    let mut next = || {
        let events = &mut events;
        py.detach(move || events.recv_timeout(SIGNAL_PERIOD).ok())
    };
    let error = loop {
        let message = match next() {
            Some(Event::Done) => {
                return worker.join().map_err(|_| PyRuntimeError::new_err("tafl failed, as it says above"))?.or_raise();
            }
            Some(Event::Message(message)) => Some(message),
            None => None,
        };
        // A message that is dropped before the stop would be taken for an answer.
        if let Err(error) = py.check_signals().inspect_err(|_| job.stop()).and_then(|()| hear(message)) {
            break error;
        }
    };
    job.stop();
    drop(hear);
    let stopped = Instant::now();
    while stopped.elapsed() < STOPPING_TIME && !matches!(next(), Some(Event::Done)) {}
    Err(error)
}
