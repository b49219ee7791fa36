//! Stored work: one file of a released sample is replaced, and the commands that read it must answer or refuse.
//! An input is the file's path, a newline, and its contents. Those of a `.gz` file are given unpacked.
#![no_main]

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

use flate2::{Compression, write::GzEncoder};
use tafl_jobs::Job;
use tafl_lab::{Comparison, Rebalance, Resources};
use tafl_records::Error;
use tafl_trainer::Source;
use walkdir::WalkDir;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../apps/cli/tests/samples");
/// A changed file may ask for any amount of work.
const PATIENCE: Duration = Duration::from_millis(100);

/// Each is run in the sample's own folder.
fn commands(sample: &str) -> &'static [&'static str] {
    match sample {
        "run" | "imported" | "false-fort" | "missed-fort" => &["analyze . --out ../tables"],
        "study" => &["analyze . --out ../tables", "study --variant brandubh --agent random --games 3 --out ."],
        "experiment" | "hammer" => &["experiment --status --out ."],
        "export" => &["export ../run --agent heuristic:depth=1 --out ."],
        "review" => &["review ../run --agent heuristic:depth=1 --out ."],
        "proof" => &["solve --check .", "search --variant ../five.toml --agent random:book=."],
        "half-proof" => &["solve --variant ../five.toml --nodes 50000 --megabytes 1 --threads 1 --out ."],
        _ => &[],
    }
}

fn copy(from: &Path, to: &Path) {
    for entry in WalkDir::new(from).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
        let target = to.join(entry.path().strip_prefix(from).unwrap());
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        fs::copy(entry.path(), target).unwrap();
    }
}

fn briefly(work: impl FnOnce(&Job)) {
    let job = Job::default();
    let (done, wait) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let job = &job;
        scope.spawn(move || {
            let _ = wait.recv_timeout(PATIENCE);
            job.stop();
        });
        work(job);
        drop(done);
    });
}

fn run(command: &str) {
    briefly(|job| drop(tafl_cli::call(&command.split(' ').map(OsString::from).collect::<Vec<_>>(), Vec::new(), job)));
}

/// The commands for these two look for the trainer first, so the library carries them on, with the sample's settings.
fn carry_on(sample: &str, original: &Path, job: &Job) {
    let settings = |key: &str| {
        let text = fs::read_to_string(original.join(format!("{sample}.toml"))).unwrap();
        text.parse::<toml::Table>().unwrap().remove(key).unwrap()
    };
    let learn = |_: &_| Err(Error::Input("there is no trainer".to_owned()));
    let (here, resources) = (Path::new("."), Resources { threads: 1, job, command: "", learn: &learn });
    match sample {
        "compare" => drop(settings("comparison").try_into::<Comparison>().unwrap().run(here, &resources)),
        "rebalance" => drop(settings("rebalance").try_into::<Rebalance>().unwrap().run(here, &resources)),
        _ => {}
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(end) = bytes.iter().position(|&byte| byte == b'\n') else { return };
    let Ok(path) = str::from_utf8(&bytes[..end]) else { return };
    let [format, sample, file] = path.splitn(3, '/').collect::<Vec<_>>()[..] else { return };
    let contents = &bytes[end + 1..];
    let samples = Path::new(SAMPLES).join(format);
    // An agent with `cmd` would start whatever program the fuzzer had spelt.
    let names_a_program = contents.windows(3).any(|word| word == b"cmd");
    let is_a_sample = WalkDir::new(SAMPLES).into_iter().any(|entry| {
        entry.is_ok_and(|entry| entry.file_type().is_file() && entry.path().strip_prefix(SAMPLES).unwrap() == path)
    });
    if names_a_program || !is_a_sample {
        return;
    }

    let desk = tempfile::tempdir().unwrap();
    let folder = desk.path().join(sample);
    copy(&samples.join("run"), &desk.path().join("run"));
    copy(&samples.join(sample), &folder);
    fs::write(desk.path().join("five.toml"), include_str!("../../../data/variants/five.toml")).unwrap();
    if file.ends_with(".gz") {
        let mut packed = GzEncoder::new(fs::File::create(folder.join(file)).unwrap(), Compression::none());
        packed.write_all(contents).unwrap();
    } else {
        fs::write(folder.join(file), contents).unwrap();
    }

    let home = env::current_dir().unwrap();
    env::set_current_dir(&folder).unwrap();
    commands(sample).iter().copied().for_each(run);
    briefly(|job| carry_on(sample, &samples.join(sample), job));
    for source in Source::open_all(&[folder]).unwrap_or_default() {
        let _ = source.for_each_game(|_| Ok(()));
    }
    env::set_current_dir(home).unwrap();
});
