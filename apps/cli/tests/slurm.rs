//! Experiments on a real Slurm. `.ci/with-slurm.sh` starts one; without it, this fails.

#[allow(dead_code)]
#[path = "cli/support.rs"]
mod support;

use support::{Desk, fails, wait_until};

const GRID: &str = "games = 20\nnodes = 300\n[grid]\nvariant = 'brandubh'\nagent = ['heuristic', 'neural:nodes=100']\n";
const OUT: &str = "it's 100% $HOME";

fn run_on_slurm(desk: &Desk) -> serde_json::Value {
    let _ = std::fs::remove_file(desk.path(&format!("{OUT}/report.html")));
    let jobs =
        desk.json(&format!("experiment grid.toml --slurm --sbatch=--time=5 --out {}", shlex::try_quote(OUT).unwrap()));
    wait_until("the merging job's report", || desk.path(&format!("{OUT}/report.html")).exists());
    jobs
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
    for file in ["results.csv", "ladder.csv", "effects.csv", "report.html"] {
        assert_eq!(desk.read(&format!("{OUT}/{file}")), desk.read(&format!("local/{file}")), "{file}");
    }
    fails(desk.command("experiment grid.toml --slurm --sbatch=--partition=none --out other"), 1, "Slurm refused");
}
