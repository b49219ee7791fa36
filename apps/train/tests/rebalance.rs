//! `tafl rebalance`, and batches that learn, through the program `tafl` as users run them.

#[path = "../../cli/tests/cli/support.rs"]
#[allow(dead_code)]
mod support;

use std::process::Stdio;

use support::{Desk, Row, wait_until};
use tafl_records::load_rules;

const QUICK: &str = "rebalance --variant brandubh --nodes 500 --finalists 2 --device cpu";

#[test]
fn a_killed_search_carries_on_to_fairer_rules_that_keep_what_must_stay() {
    let desk = Desk::new();
    let line = format!("{QUICK} --keep men,escape --keep throne --minutes 0.3 --out out");
    let mut child = desk.command(&line).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the first learning", || desk.path("out/race").exists());
    child.kill().unwrap();
    child.wait().unwrap();
    let found = desk.json(&line);
    let candidates = found["candidates"].as_array().unwrap();
    assert!(candidates.len() == 2 && candidates[0]["penalty"].as_f64() <= candidates[1]["penalty"].as_f64());
    for candidate in candidates {
        let changes: Vec<String> = serde_json::from_value(candidate["changes"].clone()).unwrap();
        let file = desk.path(candidate["rules"].as_str().unwrap());
        assert_eq!(load_rules(file.to_str().unwrap(), &[]).unwrap(), load_rules("brandubh", &changes).unwrap());
    }
    let race = desk.table("out/race.csv");
    // The first rounds have hundreds of games, where a search this short confirms its finalists with a handful.
    let early = || race.iter().filter(|row| row["learning_seconds"] == "0.0" && !row["defender_score"].is_empty());
    let mean_miss = |rows: Vec<&Row>| {
        rows.iter().map(|row| (row["defender_score"].parse::<f64>().unwrap() - 0.5).abs()).sum::<f64>()
            / rows.len() as f64
    };
    let is_finalist = |row: &&Row| candidates.iter().any(|candidate| candidate["description"] == row["description"]);
    assert!(mean_miss(early().filter(is_finalist).collect()) < mean_miss(early().collect()), "{race:?}");
    let is_kept = |words: &String| ["escape", "throne.", "added", "removed"].iter().all(|word| !words.contains(word));
    assert!(race.iter().any(|row| row["round"] == "4") && race.iter().all(|row| is_kept(&row["description"])));
    assert_eq!(desk.json(&line)["candidates"], found["candidates"]);
    desk.refuses(&format!("{line} --aim people"), "different --aim");
}

#[test]
fn a_wrong_search_is_refused_before_any_work() {
    let desk = Desk::new();
    let all = "board,first,escape,king,attackers,defenders,shieldwall,exit_fort,encirclement,self_capture,throne_triangle,linnaean_capture,repetition,throne,corners";
    for (flags, cause) in [
        ("--keep king.armd", "did you mean `king.armed`"),
        (&format!("--keep {all}"), "nothing to change"),
        ("--aim both", "people"),
    ] {
        desk.refuses(&format!("{QUICK} {flags} --out out"), cause);
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn a_format_1_search_is_carried_on() {
    let desk = Desk::with_samples();
    let stored = desk.read("format-1/rebalance/rebalance.toml");
    let stored_games = stored.lines().filter_map(|line| line.strip_prefix("games = ")).nth(1).unwrap();
    let found = desk.json(&format!("{QUICK} --minutes 0.01 --from-nothing --out format-1/rebalance"));
    assert_eq!(found["candidates"].as_array().unwrap().len(), 2);
    assert_eq!(desk.table("format-1/rebalance/race.csv")[1]["games"], stored_games);
}

#[test]
fn recipes_are_rated_by_their_networks_and_a_comment_changes_no_cell() {
    let desk = Desk::new();
    desk.write("good.toml", "positions_per_generation = 80000\nnodes = 100");
    desk.write("idle.toml", "positions_per_generation = 800\nlearning_rate = 1e-7\nfinal_learning_rate = 0");
    let settings =
        "generations = 2\nnetworks = 1\ngames = 2\nnodes = 50\n[strength]\ngames = 60\nagent = 'neural:nodes=100'";
    desk.write(
        "grid.toml",
        format!("{settings}\n[grid]\nvariant = 'tablut'\nrecipe = ['idle.toml', 'good.toml']\nseed = [0, 1, 2]"),
    );
    let results = desk.json("experiment grid.toml --out out");
    assert_eq!(results["headline"], "recipe=good.toml is stronger than recipe=idle.toml", "{}", results["ratings"]);
    let (ratings, networks) = (desk.table("out/ratings.csv"), desk.table("out/networks.csv"));
    let elo = |row: &support::Row| row["elo"].parse::<f64>().unwrap();
    assert_eq!([&ratings[1]["recipe"], &ratings[1]["networks"]], ["good.toml", "3"]);
    assert!((elo(&ratings[1]) - networks[3..].iter().map(elo).sum::<f64>() / 3.0).abs() < 1e-3);

    desk.write("good.toml", "# Quick.\nnodes = 100\nwidth = 128\npositions_per_generation = 80_000");
    let cells = desk.json("experiment grid.toml --out out --dry-run")["cells"].take();
    assert!(cells.as_array().unwrap().iter().all(|cell| cell["status"] == "done"), "{cells}");

    // Each study calls its own network `learning-1`.
    let folders = [3, 4].map(|cell| format!("out/cells/{}", cells[cell]["cell"].as_str().unwrap())).join(" ");
    desk.run(&format!("analyze {folders} --out tables"));
    assert_eq!(
        desk.table("tables/win_rates.csv")
            .iter()
            .filter(|row| row["attackers"].contains("depth=1") && row["attackers"].contains("net=out/"))
            .count(),
        2
    );
}
