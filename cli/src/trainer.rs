//! Handing over to `tafl-train`, the one program that links libtorch.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use tafl_records::{Error, Result};

/// The trainer beside this program.
pub fn find() -> Result<PathBuf> {
    let ours = std::env::current_exe()
        .map_err(|error| Error::System(format!("cannot tell where this program is: {error}")))?;
    let trainer = ours.with_file_name(format!("tafl-train{}", std::env::consts::EXE_SUFFIX));
    if trainer.is_file() {
        return Ok(trainer);
    }
    Err(Error::System(format!(
        "training needs {}, which is not built\n  run `make build` in the checkout; `tafl study --agent heuristic` works without it",
        trainer.display()
    )))
}

/// A command that runs the trainer.
pub fn command(trainer: &Path) -> Command {
    let mut command = Command::new(trainer);
    // glibc would hand libtorch's large tensors back to the system after every step, which costs 5%.
    command.envs([("MALLOC_MMAP_THRESHOLD_", "33554432"), ("MALLOC_TOP_PAD_", "16777216")]);
    // Its threads would otherwise spin between steps, on cores that could be playing.
    command.env("OMP_WAIT_POLICY", "passive");
    command
}

/// Ends this program as the trainer ended. The trainer has said why.
pub fn exit_unless_successful(status: std::io::Result<ExitStatus>) -> Result<()> {
    match status.map_err(|error| Error::System(format!("tafl-train could not be started: {error}")))?.code() {
        Some(0) => Ok(()),
        Some(code @ (1 | 2)) => std::process::exit(code),
        _ => Err(Error::System(
            "tafl-train crashed, was killed, or could not load libtorch; `make build` builds it afresh".to_owned(),
        )),
    }
}

/// Runs the trainer with this program's arguments. Where it can, it takes this process's place, so
/// that a signal meant for `tafl` reaches it.
pub fn hand_over() -> Result<()> {
    let mut command = command(&find()?);
    command.args(std::env::args_os().skip(1));
    #[cfg(unix)]
    let status = Err(std::os::unix::process::CommandExt::exec(&mut command));
    #[cfg(not(unix))]
    let status = command.status();
    exit_unless_successful(status)
}
