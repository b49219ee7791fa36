use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

/// The program, found from the test's own place so that the trainer's tests can find it too.
pub fn tafl() -> PathBuf {
    let test = std::env::current_exe().unwrap();
    test.parent().unwrap().with_file_name(format!("tafl{}", std::env::consts::EXE_SUFFIX))
}

/// A scratch folder to run commands in.
pub struct Desk(tempfile::TempDir);

pub type Row = HashMap<String, String>;

impl Desk {
    pub fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    /// A desk with a copy of the stored samples on it.
    pub fn with_samples() -> Desk {
        let desk = Desk::new();
        copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../cli/tests/samples"), desk.0.path());
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(tafl());
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path()).env("TMPDIR", self.0.path());
        command
    }

    /// The same, started by a shell script that ends in a way to run it, such as `ulimit -f 1; exec`.
    pub fn command_under(&self, script: &str, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{script} \"$@\""), "sh"]).arg(tafl()).args(shlex::split(line).unwrap());
        command.current_dir(self.0.path()).env("TMPDIR", self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, cause: &str) {
        fails(self.command(line), 2, cause);
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn table(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }
}

#[track_caller]
pub fn fails(mut command: Command, code: i32, cause: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(code) && message.contains(cause), "{command:?}: {}\n{message}", output.status);
}

fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => drop(std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

pub fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(60), "never saw: {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}
