//! `tafl install-trainer`.

use std::path::{Path, PathBuf, absolute};
use std::process::{Command, Stdio};

use clap::Args;
use serde_json::json;
use tafl_console::Answer;
use tafl_console::flags::OutputFlag;
use tafl_jobs::Job;
use tafl_records::{Error, Result};

use super::{FILE_NAME, VERSION};

/// The folder of this program's own package. Cargo keeps the source of what it installs from git.
const OWN_PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

/// Get libtorch, and build the trainer beside this program
#[derive(Args)]
#[command(after_help = "Example:\n  tafl install-trainer")]
pub struct InstallTrainer {
    /// A clone of tafl, or a folder of its unpacked packages [default: the one that this program was built from]
    #[arg(long, value_name = "DIR")]
    source: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlag,
}

impl InstallTrainer {
    pub fn run(self, job: &Job) -> Result<Answer> {
        if cfg!(windows) {
            let cause = "the trainer cannot be installed on Windows; install tafl under WSL to learn, or use `tafl study --agent heuristic`";
            return Err(Error::System(cause.to_owned()));
        }
        let (trainer, mut cargo) = (super::path()?, self.cargo_build()?);
        check_tools()?;
        let folder = trainer.parent().unwrap_or(&trainer);
        // Made first, so that a folder that cannot be written to is found before the long work.
        let staged = tempfile::NamedTempFile::new_in(folder).map_err(Error::io(folder))?.into_temp_path();
        let libtorch = libtorch(job)?;
        let scratch = tempfile::tempdir().map_err(Error::io(&std::env::temp_dir()))?;
        let target = std::env::var_os("CARGO_TARGET_DIR").map_or(scratch.path().to_owned(), PathBuf::from);
        let target = absolute(&target).map_err(Error::io(&target))?;
        let status = cargo.env("LIBTORCH", &libtorch).arg("--target-dir").arg(&target).status();
        job.check()?;
        if !status.map_err(|error| Error::System(format!("cargo could not be run ({error})")))?.success() {
            return Err(Error::System("the trainer did not build, for the reason above".into()));
        }
        std::fs::copy(target.join("release").join(FILE_NAME), &staged).map_err(Error::io(&trainer))?;
        if let Some(fault) = super::fault(&staged, job)? {
            return Err(Error::System(format!("the new trainer {fault}, and was not installed; check --source")));
        }
        staged.persist(&trainer).map_err(|failure| Error::io(&trainer)(failure.error))?;
        self.output.answer(
            json!({ "trainer": trainer.to_string_lossy(), "libtorch": libtorch.to_string_lossy() }),
            format_args!("{} is installed, and uses the libtorch in {}", trainer.display(), libtorch.display()),
        )
    }

    fn cargo_build(&self) -> Result<Command> {
        // In a clone this package is `apps/cli`; unpacked, it stands beside the others.
        let own_source = Path::new(OWN_PACKAGE).ancestors().nth(if OWN_PACKAGE.ends_with(VERSION) { 1 } else { 2 });
        let source = self.source.as_deref().or(own_source).unwrap_or(Path::new("."));
        let source = absolute(source).map_err(Error::io(source))?;
        let in_clone = source.join("apps/train");
        let unpacked = source.join(format!("tafl-train-{VERSION}"));
        let mut cargo = Command::new("cargo");
        cargo.args(["build", "--release", "--features", "libtorch"]).stdout(Stdio::null());
        if in_clone.join("Cargo.toml").is_file() {
            cargo.current_dir(in_clone).arg("--locked");
        } else if unpacked.join("Cargo.toml").is_file() {
            // A package has none of the workspace's profiles, and asks a registry for its siblings.
            cargo.current_dir(unpacked).arg("--config=profile.release.package.torch-sys.opt-level=0");
            cargo.args(sibling_patches(&source)?);
        } else {
            let cause =
                format!("the source of tafl {VERSION} is not here; clone it, and name the clone with --source DIR");
            return Err(Error::input(source.display(), cause));
        }
        Ok(cargo)
    }
}

/// Before a download of gigabytes.
fn check_tools() -> Result<()> {
    let compiler = std::env::var_os("CXX").is_none().then_some(("c++", "a C++20 compiler, such as g++"));
    for (tool, cure) in [("cargo", "Rust")].into_iter().chain(compiler) {
        if Command::new(tool).arg("--version").output().is_err() {
            return Err(Error::System(format!("building the trainer needs `{tool}`; install {cure}")));
        }
    }
    Ok(())
}

fn sibling_patches(folder: &Path) -> Result<Vec<String>> {
    let patch = |path: PathBuf| {
        let name = path.file_name()?.to_str()?.strip_suffix(&format!("-{VERSION}"))?;
        name.starts_with("tafl-")
            .then(|| format!("--config=patch.crates-io.{name}.path={}", json!(path.to_string_lossy())))
    };
    Ok(folder.read_dir().map_err(Error::io(folder))?.flatten().filter_map(|entry| patch(entry.path())).collect())
}

/// The folder of the right libtorch, which is downloaded if need be.
fn libtorch(job: &Job) -> Result<PathBuf> {
    let mut script = Command::new("sh");
    let output = script.args(["-c", include_str!("libtorch.sh")]).stderr(Stdio::inherit()).output();
    job.check()?;
    let output = output.map_err(|error| Error::System(format!("sh could not be run: {error}")))?;
    let cause = "the trainer was not installed, for the reason above".to_owned();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').into()),
        Some(2) => Err(Error::Input(cause)),
        _ => Err(Error::System(cause)),
    }
}
