use crate::support::{Desk, fails, wait_until};

const GRID: &str = "games = 200\n[grid]\nvariant = 'brandubh'\nagent = 'random'\nescape = ['corner', 'edge']\n";

fn desk_with(grid: &str) -> Desk {
    let desk = Desk::new();
    desk.write("grid.toml", grid);
    desk
}

fn statuses(desk: &Desk) -> Vec<String> {
    let cells = desk.json("experiment grid.toml --out out --dry-run")["cells"].take();
    cells.as_array().unwrap().iter().map(|cell| cell["status"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn cells_are_ranked_and_a_rules_effect_is_their_difference() {
    let desk = desk_with(GRID);
    desk.run("experiment grid.toml --out out");
    let (cells, effects) = (desk.table("out/results.csv"), desk.table("out/effects.csv"));
    assert_eq!([&cells[0]["escape"], &cells[0]["rank"], &cells[1]["rank"]], ["corner", "1", "2"]);
    let number = |cell: &String| cell.parse::<f64>().unwrap();
    let difference = number(&cells[1]["defender_score"]) - number(&cells[0]["defender_score"]);
    assert!((number(&effects[0]["effect"]) - difference).abs() < 1e-5 && number(&effects[0]["ci_low"]) > 0.0);
    assert!(desk.read("out/report.html").contains("escape: corner to edge"));
}

#[test]
fn a_grid_that_grows_keeps_its_finished_cells_until_more_games_are_asked_for() {
    let desk = desk_with(GRID);
    assert_eq!(statuses(&desk), ["pending"; 2]);
    assert!(!desk.path("out").exists());
    desk.run("experiment grid.toml --out out");
    desk.write("grid.toml", format!("{GRID}king.armed = ['yes', 'no']\n"));
    assert_eq!(statuses(&desk), ["done", "pending", "done", "pending"]);
    assert_eq!(desk.json("experiment grid.toml --out out")["effects"][1]["pairs"], 2);
    desk.write("grid.toml", GRID.replace("200", "300"));
    assert_eq!(desk.json("experiment grid.toml --out out")["cells"][0]["games"], 300);
}

#[test]
fn a_cell_that_cannot_be_played_fails_alone_and_a_name_stays_text() {
    let desk = desk_with(&format!(
        "{GRID}[grid.setup]\n'=1+1' = '/3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/'\nrim = '/3K3/7/7/7/7/7/3t3/'\n"
    ));
    fails(desk.command("experiment grid.toml --out out"), 1, "1 of 4 cells failed");
    let cells = desk.table("out/results.csv");
    assert_eq!([&cells[2]["setup"], &cells[2]["status"], &cells[3]["status"]], ["'=1+1", "done", "failed"]);
    assert!(cells[3]["error"].contains("over before it starts"));
}

#[test]
fn a_wrong_file_is_refused_before_any_work() {
    let seeds: Vec<String> = (0..600).map(|seed| seed.to_string()).collect();
    for (grid, cause) in [
        (format!("{GRID}king.armd = ['no']"), "did you mean `king.armed`"),
        (format!("{GRID}king.armed = []"), "`grid.king.armed`"),
        (format!("{GRID}seed = [1, 1]"), "given twice"),
        (format!("{GRID}seed = [{}]", seeds.join(",")), "1200 cells"),
        (format!("{GRID}recipe = 'none.toml'"), "none.toml"),
        (format!("gmes = 1\n{GRID}"), "grid.toml:1: unknown field `gmes`"),
        (format!("{GRID}minutes = 1"), "move it above `[grid]`"),
        (GRID.replace("200", "0"), "`games`"),
        ("[grid]\nseed = 1".to_owned(), "needs a `variant`"),
    ] {
        let desk = desk_with(&grid);
        desk.refuses("experiment grid.toml --out out", cause);
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn every_example_lays_out_a_grid_that_can_be_played() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../data/experiments");
    let examples: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(examples.len() >= 4);
    for example in examples {
        let plan = Desk::new().json(&format!("experiment '{}' --dry-run", example.display()));
        assert!(plan["cells"].as_array().unwrap().iter().all(|cell| cell["status"] == "pending"), "{plan}");
    }
}

#[test]
fn cells_that_come_to_the_same_study_do_not_narrow_an_effect() {
    let desk = desk_with(GRID);
    let low = || desk.json("experiment grid.toml --out out")["effects"][0]["ci_low"].take();
    let alone = low();
    desk.write("wide.toml", "width = 256");
    desk.write("grid.toml", format!("{GRID}recipe = ['default', 'wide.toml']"));
    assert_eq!(low(), alone);
}

#[test]
fn different_kinds_of_agent_have_no_effect_between_them() {
    let desk = desk_with(
        "games = 20\n[grid]\nvariant = 'brandubh'\nagent = ['heuristic:depth=1', 'heuristic:depth=2', 'random']\n",
    );
    let results = desk.json("experiment grid.toml --out out");
    let effects = results["effects"].as_array().unwrap();
    assert_eq!((effects.len(), &effects[0]["level"]), (1, &"heuristic:depth=2".into()));
    assert!(results["warnings"][0].as_str().unwrap().contains("to random: cells with different kinds of player"));
}

#[test]
fn a_word_without_quotes_gets_a_message_about_quotes() {
    let desk = Desk::new();
    desk.write("grid.toml", "[grid]\nking.armed = no\n");
    desk.refuses("experiment grid.toml --out grid", "grid.toml:2: words need quotes");
}

#[test]
fn a_baseline_and_each_change_alone_give_each_effect() {
    let desk = desk_with(&format!(
        "design = 'one-at-a-time'\n{GRID}king.armed = ['yes', 'no', 'anvil']\nfirst = ['attackers', 'defenders']"
    ));
    let cells = desk.json("experiment grid.toml --dry-run")["cells"].take();
    let labels: Vec<&str> = cells.as_array().unwrap().iter().map(|cell| cell["label"].as_str().unwrap()).collect();
    assert_eq!(labels, ["baseline", "escape=edge", "king.armed=no", "king.armed=anvil", "first=defenders"]);
    let results = desk.json("experiment grid.toml --out out");
    assert!(
        results["effects"].as_array().unwrap().iter().map(|effect| &effect["pairs"]).eq([1; 4].iter()),
        "{results}"
    );
    let link = format!("cells/{}/report.html", cells[1]["cell"].as_str().unwrap());
    assert!(
        desk.read("out/report.html").contains(&format!("href=\"{link}\""))
            && desk.path(&format!("out/{link}")).exists()
    );
}

#[test]
fn results_grow_and_another_terminal_sees_how_the_batch_stands() {
    let desk = desk_with(
        "games = 20\n[grid]\nvariant = 'copenhagen'\nagent = ['random', 'heuristic:ms=60000', 'heuristic:depth=1']\n",
    );
    let mut child =
        desk.command("experiment grid.toml --out out").stderr(std::process::Stdio::piped()).spawn().unwrap();
    let status = || desk.json("experiment --status --out out");
    wait_until("the second cell", || {
        desk.path("out/results.csv").exists() && desk.read("out/results.csv").contains("done")
    });
    wait_until("its start", || status()["running"] == 1);
    let during = status();
    child.kill().unwrap();
    let log = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(log.contains("the defenders score") && log.contains(" left"), "{log}");
    assert!(
        during["done"] == 1 && during["pending"] == 1 && during["seconds_left"].as_f64().unwrap() > 600.0,
        "{during}"
    );
    assert!(desk.read("out/report.html").contains("1 of 3 cells are done"));
    assert!(status()["is_running"] == false && status()["pending"] == 2);
    desk.refuses("experiment --status --out nowhere", "no experiment has been started");
}

#[test]
fn a_cell_is_found_again_under_any_name_unless_its_agents_file_has_changed() {
    let desk = Desk::with_samples();
    let network = |generation: u8| {
        std::fs::read(desk.path(&format!("format-1/learning/generations/0000{generation}.net"))).unwrap()
    };
    desk.write("my.net", network(0));
    let rules = tafl_agents::Network::load(&desk.path("my.net")).unwrap().rules().to_toml();
    desk.write("rules.toml", rules);
    desk.write("grid.toml", "games = 2\n[grid]\nvariant = 'rules.toml'\nagent = 'neural:nodes=10,net=my.net'\n");
    let cell = desk.json("experiment grid.toml --out out")["cells"][0]["cell"].take();
    std::fs::rename(desk.path(&format!("out/cells/{}", cell.as_str().unwrap())), desk.path("out/cells/c0")).unwrap();
    // As a release that lacked this key would have stored it.
    let stored = desk.read("out/cells/c0/study.toml");
    assert!(stored.contains("linnaean_capture = false\n"));
    desk.write("out/cells/c0/study.toml", stored.replace("linnaean_capture = false\n", ""));
    assert_eq!(statuses(&desk), ["done"]);
    desk.write("my.net", network(1));
    assert_eq!(statuses(&desk), ["pending"]);
}

#[test]
fn a_round_robin_that_could_not_be_played_is_refused_before_any_work() {
    for (strength, seeds, cause) in [
        ("", "0", "no two networks"),
        ("agent = 'random'", "[0, 1]", "`strength.agent`"),
        ("gmes = 1", "[0, 1]", "unknown field `gmes`"),
    ] {
        let desk =
            desk_with(&format!("networks = 1\n[strength]\n{strength}\n[grid]\nvariant = 'brandubh'\nseed = {seeds}"));
        desk.refuses("experiment grid.toml --dry-run", cause);
    }
}

#[test]
fn cells_whose_rules_play_alike_do_not_repeat_each_others_games() {
    let desk = Desk::new();
    desk.write("grid.toml", "games = 50\n[grid]\nvariant = 'brandubh'\nagent = 'random'\nquiet_limit = [9000, 9001]\n");
    let results = desk.json("experiment grid.toml --out out");
    assert_ne!(results["cells"][0]["mean_plies"], results["cells"][1]["mean_plies"]);
}
