//! Experiments on a real Slurm. `.ci/with-slurm.sh` starts one; without it, this fails.

#[allow(dead_code)]
#[path = "cli/support.rs"]
mod support;

use std::process::Command;

use support::{Desk, fails, wait_until};

const GRID: &str = "games = 20\nnodes = 300\n[grid]\nvariant = 'brandubh'\nagent = ['heuristic', 'neural:nodes=100']\n";
const OUT: &str = "it's 100% $HOME";

fn run_on_slurm(desk: &Desk) -> serde_json::Value {
    let jobs =
        desk.json(&format!("experiment grid.toml --slurm --sbatch=--time=5 --out {}", shlex::try_quote(OUT).unwrap()));
    wait_for_the_queue();
    jobs
}

fn wait_for_the_queue() {
    wait_until("an empty queue", || Command::new("squeue").arg("--noheader").output().unwrap().stdout.is_empty());
}

#[test]
fn slurm_gives_the_tables_of_a_local_run_and_skips_finished_cells() {
    let desk = Desk::new();
    desk.write("grid.toml", format!("networks = 0\n{GRID}"));
    assert_eq!(run_on_slurm(&desk)["cells"], 2);
    // No network is built in for the new rules, so one of the new cells fails.
    desk.write("grid.toml", format!("networks = 0\n{GRID}king.armed = ['yes', 'no']"));
    assert_eq!(run_on_slurm(&desk)["cells"], 1);
    fails(desk.command("experiment grid.toml --out local"), 1, "1 of 4 cells failed");
    for file in ["results.csv", "ladder.csv", "effects.csv"] {
        assert_eq!(desk.read(&format!("{OUT}/{file}")), desk.read(&format!("local/{file}")), "{file}");
    }
    assert!(desk.read(&format!("{OUT}/summary.json")).contains("\"finished\": true"));

    // The real squeue tells held tasks from none.
    let held = "experiment grid.toml --slurm --sbatch=--hold --sbatch=--array=%1 --out held";
    let first = desk.json(held);
    assert_eq!([&first["cells"], &desk.json(held)["queued"]], [3, 3]);
    Command::new("scancel").args(["array_job", "merge_job"].map(|job| first[job].as_str().unwrap())).status().unwrap();
    wait_for_the_queue();

    let small = "--variant brandubh --minutes 0.01 --nodes 50 --threads 2 --slurm --sbatch --time=5";
    for (line, out) in
        [("compare --change first=defenders --networks 2", "compared"), ("rebalance --finalists 1", "fair")]
    {
        let line = format!("{line} {small} --out {out}");
        assert_eq!([&desk.json(&line)["submitted"], &desk.json(&line)["submitted"]], [true, false]);
        wait_for_the_queue();
        assert!(desk.path(&format!("{out}/report.html")).exists());
    }
    desk.write("five.toml", include_str!("../../../data/variants/five.toml"));
    let solve = "solve --variant five.toml --nodes 50000 --seconds 20 --slurm --jobs 2 --sbatch=--time=5 --out proof";
    assert_eq!(desk.json(solve)["jobs"].as_array().unwrap().len(), 3);
    wait_for_the_queue();
    assert_eq!(desk.json("solve --check proof")["winner"], "defenders");
    fails(desk.command("experiment grid.toml --slurm --sbatch=--partition=none --out other"), 1, "Slurm refused");
}
