//! Files of each stored format, kept unchanged: every later version must still open them.

use std::sync::Arc;

use tafl_agents::Network;
use tafl_engine::Position;

use crate::support::Desk;

#[test]
fn a_format_1_rules_file_plays_the_same_game() {
    assert_eq!(Desk::with_samples().json("perft --variant format-1/rules.toml --depth 3")["nodes"], 1178);
}

#[test]
fn only_games_that_are_added_make_a_run_of_two_versions() {
    let desk = Desk::with_samples();
    let line =
        "selfplay --variant format-1/rules.toml --attackers heuristic:depth=1 --defenders random --out format-1/run";
    let before = desk.read("format-1/run/run.toml");
    assert_eq!(desk.json(&format!("{line} --games 4"))["warnings"], serde_json::json!([]));
    assert_eq!(desk.read("format-1/run/run.toml"), before);
    let warnings = &desk.json(&format!("{line} --games 5"))["warnings"];
    assert!(warnings[0].as_str().unwrap().contains("played by tafl 0.1.0 and tafl"), "{warnings}");
}

#[test]
fn a_format_1_run_is_read_whole_and_extended() {
    let desk = Desk::with_samples();
    assert_eq!(desk.json("analyze format-1/run --out tables")["win_rates"][0]["games"], 4);
    let before = desk.read("format-1/run/games.csv");
    desk.run("selfplay --variant format-1/rules.toml --attackers heuristic:depth=1 --defenders random --games 6 --out format-1/run");
    assert!(desk.read("format-1/run/games.csv").starts_with(&before));
    assert_eq!(desk.table("format-1/run/games.csv").len(), 6);
}

#[test]
fn a_run_of_an_earlier_built_in_network_is_read_and_says_why_it_cannot_grow() {
    let desk = Desk::with_samples();
    let files = || ["run.toml", "games.csv"].map(|file| desk.read(&format!("format-1/neural-run/{file}")));
    let before = files();
    desk.refuses(
        "selfplay --variant brandubh --attackers neural:nodes=300 --defenders heuristic:nodes=300 --games 30 --out format-1/neural-run",
        "`neural:nodes=300` played these games with another network",
    );
    assert_eq!(files(), before);
    assert_eq!(desk.json("analyze format-1/neural-run --out tables")["win_rates"][0]["games"], 4);
}

#[test]
fn format_1_games_keep_the_results_that_the_old_fort_rule_gave() {
    let desk = Desk::with_samples();
    for (run, wins) in [("false-fort", "defender_wins"), ("missed-fort", "attacker_wins")] {
        assert_eq!(desk.json(&format!("analyze format-1/{run} --out {run}"))["win_rates"][0][wins], 1);
        desk.run(&format!("export format-1/{run} --out {run}-export"));
        desk.run(&format!("book build format-1/{run} --out {run}.book"));
        let manifest = format!("format-1/{run}/run.toml");
        desk.write(&manifest, desk.read(&manifest).replacen("format = 1", "format = 2", 1));
        desk.refuses(&format!("analyze format-1/{run} --out {run}"), "games.csv:2");
    }
}

#[test]
fn a_format_2_run_is_read_whole() {
    assert_eq!(Desk::with_samples().json("analyze format-2/run --out tables")["win_rates"][0]["games"], 2);
}

/// Holds each network to the values that the program which wrote it gave.
fn assert_values(folder: &str) {
    let desk = Desk::with_samples();
    let rows = desk.table(&format!("{folder}/values.csv"));
    assert!(rows.len() >= 200);
    for rows in rows.chunk_by(|one, other| one["network"] == other["network"]) {
        let network = Arc::new(Network::load(&desk.path(&format!("{folder}/{}", rows[0]["network"]))).unwrap());
        for row in rows {
            let position = Position::parse(network.rules(), &row["position"], row["side"].parse().unwrap()).unwrap();
            assert_eq!(format!("{:.6}", network.evaluate(&position).expected()), row["value"], "{row:?}");
        }
    }
}

#[test]
fn format_1_networks_give_the_same_values() {
    assert_values("format-1");
}

#[test]
fn a_format_2_network_gives_the_same_values() {
    assert_values("format-2");
}

#[test]
fn a_format_1_study_is_carried_on() {
    let desk = Desk::with_samples();
    let summary = desk.json("study --variant brandubh --agent random --games 3 --out format-1/study");
    assert_eq!(summary["ladder"][0]["games"], 3);
    assert_eq!(std::fs::read_dir(desk.path("format-1/study/runs")).unwrap().count(), 1);
}

#[test]
fn a_format_1_experiment_keeps_its_finished_cell() {
    let desk = Desk::with_samples();
    assert_eq!(
        desk.json("experiment format-1/experiment.toml --out format-1/experiment --dry-run")["cells"][0]["status"],
        "done"
    );
    assert_eq!(desk.json("experiment format-1/experiment.toml --out format-1/experiment")["cells"][0]["games"], 2);
}

#[test]
fn a_format_1_experiment_compares_like_rungs_and_shows_its_cells_warnings() {
    let desk = Desk::with_samples();
    let line = "experiment format-1/hammer.toml --out format-1/hammer";
    assert!(
        desk.json(&format!("{line} --dry-run"))["cells"]
            .as_array()
            .unwrap()
            .iter()
            .all(|cell| cell["status"] == "done")
    );
    let results = desk.json(line);
    let ladder = desk.table("format-1/hammer/ladder.csv");
    let scores: Vec<f64> = ladder
        .iter()
        .filter(|row| row["rung"] == "deep heuristic")
        .map(|row| row["defender_score"].parse().unwrap())
        .collect();
    assert_eq!(results["effects"][0]["rung"], "deep heuristic");
    assert!((results["effects"][0]["effect"].as_f64().unwrap() - (scores[1] - scores[0])).abs() < 1e-5);
    assert!(results["warnings"][0].as_str().unwrap().contains("the heuristic's effect"), "{results}");
    assert!(
        desk.read("format-1/hammer/report.html").contains("king.armed=yes: The networks all began as the built-in one")
    );
}

#[test]
fn a_format_1_book_is_read_and_grown_and_its_suite_is_played() {
    let desk = Desk::with_samples();
    let best = &desk.json("book show format-1/brandubh.book")["moves"][0];
    assert_eq!((&best["move"], &best["games"], &best["depth"]), (&"d2-c2".into(), &0.into(), &5.into()));
    let grown = desk.json("book build --agent heuristic:depth=2 --positions 6 --out format-1/brandubh.book");
    assert_eq!(grown["variant"], "brandubh");
    desk.run("selfplay --variant brandubh --attackers random --defenders random --games 2 --openings format-1/suite.csv --out run");
}

#[test]
fn a_format_1_export_is_carried_on_and_a_format_1_import_is_read() {
    let desk = Desk::with_samples();
    let before = desk.read("format-1/export/positions.csv");
    desk.run("export format-1/run --agent heuristic:depth=1 --out format-1/export");
    assert_eq!(desk.read("format-1/export/positions.csv"), before);
    assert_eq!(desk.json("analyze format-1/imported --out tables")["win_rates"][0]["attacker_wins"], 1);
}

#[test]
fn a_newer_format_is_refused() {
    let desk = Desk::with_samples();
    for (file, command) in [
        ("format-1/rules.toml", "show --variant format-1/rules.toml"),
        ("format-1/run/run.toml", "analyze format-1/run --out tables"),
    ] {
        desk.write(file, desk.read(file).replacen("format = 1", "format = 999", 1));
        desk.refuses(command, "needs a newer tafl");
    }
}
