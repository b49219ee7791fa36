//! What is handed to Slurm, as a mock `sbatch` and `squeue` see it.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::Value;

use crate::support::{Desk, fails};

/// It logs its options, numbers its jobs from 101, and refuses any whose name is in the file `refuse`.
const SBATCH: &str = r#"
if [ -f "$DESK/refuse" ] && echo "$@" | grep -qf "$DESK/refuse"; then echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2; exit 1; fi
echo "$@" >>"$DESK/calls"
echo "Billing account 7; 12 hours left"
echo "$((100 + $(wc -l <"$DESK/calls")))$(cat "$DESK/cluster" 2>/dev/null)"
echo "Thank you."
"#;
/// It lists the lines of the file `queue`.
const SQUEUE: &str = r#"
echo "$@" >>"$DESK/questions"
if [ -f "$DESK/down" ]; then echo "slurm_load_jobs error: Unable to contact slurm controller" >&2; exit 1; fi
cat "$DESK/queue" 2>/dev/null || { echo "slurm_load_jobs error: Invalid job id specified" >&2; exit 1; }
"#;
const GRID: &str = "games = 4\n[grid]\nvariant = 'brandubh'\nagent = 'random'\nseed = [0, 1, 2]\n";
const SUBMIT: &str = "experiment grid.toml --out out --slurm";

struct Cluster(Desk);

impl Cluster {
    fn new() -> Cluster {
        let desk = Desk::new();
        desk.write("grid.toml", GRID);
        for (name, script) in [("sbatch", SBATCH), ("squeue", SQUEUE)] {
            desk.write(name, format!("#!/bin/sh{script}"));
            std::fs::set_permissions(desk.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
        }
        Cluster(desk)
    }

    fn command(&self, line: &str) -> Command {
        let (mut command, folder) = (self.0.command(line), self.0.path(""));
        command.env("PATH", format!("{}:/usr/bin:/bin", folder.display())).env("DESK", folder);
        command
    }

    fn json(&self, line: &str) -> Value {
        let output = self.command(&format!("{line} --json")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn calls(&self) -> Vec<String> {
        self.0.read("calls").lines().map(str::to_owned).collect()
    }

    fn run_task(&self, task: usize) {
        let mut script = Command::new("sh");
        assert!(
            script
                .arg(self.0.path("out/slurm/cells.sh"))
                .env("SLURM_ARRAY_TASK_ID", task.to_string())
                .output()
                .unwrap()
                .status
                .success()
        );
    }
}

#[test]
fn cells_that_are_still_queued_are_not_submitted_again() {
    let cluster = Cluster::new();
    assert_eq!(cluster.json(SUBMIT)["cells"], 3);
    cluster.0.write("queue", "101_0\n101_1\n101_2\n102\n");
    let again = cluster.json(SUBMIT);
    assert_eq!((&again["cells"], &again["queued"], &again["merge_job"]), (&0.into(), &3.into(), &"102".into()));
    assert_eq!(cluster.calls().len(), 2);

    // One task ends well, one is killed, and one still waits.
    cluster.run_task(0);
    assert_eq!(
        Vec::from_iter(cluster.0.table("out/results.csv").iter().map(|row| row["status"].clone())),
        ["done", "pending", "pending"]
    );
    cluster.0.write("queue", "101_2\n102\n");
    assert_eq!(cluster.json(SUBMIT)["cells"], 1);
    assert!(cluster.calls()[3].contains("--dependency=afterany:101:102:103"), "{:?}", cluster.calls());

    cluster.0.write("down", "");
    fails(cluster.command(SUBMIT), 1, "squeue could not say whether job 101 has ended");
    ["down", "queue"].iter().for_each(|file| std::fs::remove_file(cluster.0.path(file)).unwrap());
    assert_eq!(cluster.json(SUBMIT)["cells"], 2);
}

#[test]
fn a_refused_merge_says_that_the_array_runs_and_is_all_that_is_submitted_next() {
    let cluster = Cluster::new();
    cluster.0.write("refuse", "tafl-merge");
    fails(cluster.command(SUBMIT), 1, "job 101, was accepted and is queued or running");
    std::fs::remove_file(cluster.0.path("refuse")).unwrap();
    cluster.0.write("queue", "101_[0-2]\n");
    assert_eq!(cluster.json(SUBMIT)["array_job"], Value::Null);
    assert!(cluster.calls()[1].ends_with("--dependency=afterany:101 merge.sh"), "{:?}", cluster.calls());
}

#[test]
fn a_clusters_name_is_kept_and_a_limit_on_tasks_goes_to_the_array_alone() {
    let cluster = Cluster::new();
    cluster.0.write("cluster", ";north");
    let line = format!("{SUBMIT} --sbatch=--array=0-99%2 --sbatch=--clusters=north,south");
    let jobs = cluster.json(&line);
    assert_eq!([&jobs["array_job"], &jobs["merge_job"], &jobs["cluster"]], ["101", "102", "north"]);
    let calls = cluster.calls();
    assert!(calls[0].contains("--array=0-2%2") && !calls[0].contains("0-99"), "{calls:?}");
    assert!(!calls[1].contains("--array") && calls[1].ends_with("afterany:101 --clusters=north merge.sh"), "{calls:?}");
    cluster.json(&line);
    assert!(cluster.0.read("questions").contains("--jobs=101 --clusters=north"));
}

#[test]
fn a_finished_experiment_stays_finished_when_it_is_submitted() {
    let cluster = Cluster::new();
    cluster.json("experiment grid.toml --out out");
    let summary = cluster.0.read("out/summary.json");
    assert_eq!(cluster.json(SUBMIT)["cells"], 0);
    assert_eq!(cluster.0.read("out/summary.json"), summary);
}

#[test]
fn a_dry_run_counts_the_cpus_that_a_task_will_get() {
    let threads = |flags: &str| Cluster::new().json(&format!("{SUBMIT} --dry-run {flags}"))["threads"].take();
    assert_eq!(["", "--threads 8", "--sbatch=-c4"].map(threads), [1, 8, 4]);
}

#[test]
fn a_format_1_list_of_jobs_is_heeded() {
    let cluster = Cluster::new();
    std::fs::create_dir_all(cluster.0.path("out/slurm")).unwrap();
    cluster.0.write("out/experiment.json", include_str!("../samples/format-1/experiment/experiment.json"));
    let cell = cluster.json("experiment grid.toml --dry-run")["cells"][0]["cell"].take();
    cluster.0.write(
        "out/slurm/jobs.toml",
        include_str!("../samples/format-1/slurm/jobs.toml").replace("c648d82940e3f", cell.as_str().unwrap()),
    );
    cluster.0.write("queue", "7_0\n");
    assert_eq!(cluster.json(SUBMIT)["queued"], 1);
}
