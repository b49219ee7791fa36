//! Handing over to `tafl-train`, the one program that links libtorch.

mod install;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::OnceLock;

pub use install::InstallTrainer;
use tafl_console::training::DeviceFlag;
use tafl_jobs::Job;
use tafl_lab::TrainingRun;
use tafl_records::{Error, Result};

const FILE_NAME: &str = if cfg!(windows) { "tafl-train.exe" } else { "tafl-train" };
const VERSION: &str = env!("CARGO_PKG_VERSION");

static OWN_PATH: OnceLock<PathBuf> = OnceLock::new();

/// For the Python package, whose `tafl` is a script and whose process is the interpreter.
pub fn set_own_path(path: PathBuf) {
    OWN_PATH.get_or_init(|| path);
}

/// Where this program is.
pub fn own_path() -> Result<PathBuf> {
    OWN_PATH
        .get()
        .cloned()
        .map_or_else(std::env::current_exe, Ok)
        .map_err(|error| Error::System(format!("cannot tell where this program is: {error}")))
}

fn path() -> Result<PathBuf> {
    Ok(own_path()?.with_file_name(FILE_NAME))
}

/// The trainer beside this program, once it has shown that it starts and is of this version.
pub fn find(job: &Job) -> Result<PathBuf> {
    let trainer = path()?;
    let Some(fault) = fault(&trainer, job)? else { return Ok(trainer) };
    Err(Error::System(format!(
        "training needs {}, which {fault}\n  run `tafl install-trainer`; `tafl study --agent heuristic` works without it",
        trainer.display()
    )))
}

fn fault(trainer: &Path, job: &Job) -> Result<Option<String>> {
    let answer = Command::new(trainer).arg("--version").stdin(Stdio::null()).output();
    job.check()?;
    Ok(Some(match answer {
        Ok(answer) if answer.stdout.trim_ascii() == format!("tafl-train {VERSION}").as_bytes() => return Ok(None),
        Ok(answer) if answer.status.success() => format!("is not of version {VERSION}"),
        Ok(answer) => format!("cannot use its libtorch: {}", String::from_utf8_lossy(answer.stderr.trim_ascii())),
        Err(_) if !trainer.exists() => "is not installed".to_owned(),
        Err(error) => format!("cannot be run: {error}"),
    }))
}

/// A command that runs the trainer.
fn command(trainer: &Path) -> Command {
    let mut command = Command::new(trainer);
    // glibc would hand libtorch's large tensors back to the system after every step, which costs 5%.
    command.envs([("MALLOC_MMAP_THRESHOLD_", "33554432"), ("MALLOC_TOP_PAD_", "16777216")]);
    // Its threads would otherwise spin between steps, on cores that could be playing.
    command.env("OMP_WAIT_POLICY", "passive");
    command
}

/// How the trainer ended. If it failed in good order, it has said why.
fn outcome(status: std::io::Result<ExitStatus>, job: &Job) -> Result<()> {
    let cause = "the trainer stopped, for the reason above".to_owned();
    match status.map_err(|error| Error::System(format!("tafl-train could not be started: {error}")))?.code() {
        Some(0) => Ok(()),
        Some(1) => job.check().and(Err(Error::System(cause))),
        Some(2) => Err(Error::Input(cause)),
        _ => job.check().and(Err(Error::System(
            "tafl-train crashed or was killed; the same command carries on, and `tafl install-trainer` builds it afresh".to_owned(),
        ))),
    }
}

/// Has the trainer, which [`find`] has seen to work, learn one network of a study or a comparison.
pub fn learn(training: &TrainingRun, device: DeviceFlag, job: &Job) -> Result<()> {
    let TrainingRun { rules, start, recipe, polishes, out, minutes, generations, seed, threads, is_one_of_many } =
        training;
    let mut command = command(&path()?);
    command.args(["learn", "--for-study", &device.to_string()]).args(polishes.then_some("--polish"));
    let files =
        [("--variant", Some(rules)), ("--out", Some(out)), ("--from", start.as_ref()), ("--recipe", recipe.as_ref())];
    for (flag, path) in files.into_iter().filter_map(|(flag, path)| Some((flag, path?))) {
        command.arg(flag).arg(Path::new(".").join(path));
    }
    command.arg(generations.map_or(format!("--minutes={minutes}"), |count| format!("--generations={count}")));
    command.args([format!("--seed={seed}"), format!("--threads={threads}")]);
    if *is_one_of_many {
        command.arg("--no-matches").stderr(Stdio::piped());
    }
    // The trainer stops when this pipe closes, so it does not outlive a study that is stopped or killed.
    let status = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().and_then(|mut child| {
        let mut lifeline = child.stdin.take();
        let waiter = std::thread::spawn(move || child.wait_with_output());
        while !waiter.is_finished() {
            lifeline.take_if(|_| job.check().is_err());
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        let output = waiter.join().expect("waiting does not panic")?;
        let said = String::from_utf8_lossy(&output.stderr);
        if let Some(cause) = said.find("error: ").filter(|_| !output.status.success()) {
            job.note(said[cause..].trim_end());
        }
        Ok(output.status)
    });
    outcome(status, job)
}

/// Runs the trainer with this program's arguments. Where it can, it takes this process's place, so
/// that a signal meant for `tafl` reaches it.
pub fn hand_over(arguments: &[OsString], job: &Job) -> Result<()> {
    let mut command = command(&find(job)?);
    command.args(arguments);
    #[cfg(unix)]
    let status = Err(std::os::unix::process::CommandExt::exec(&mut command));
    #[cfg(not(unix))]
    let status = command.status();
    outcome(status, job)
}
