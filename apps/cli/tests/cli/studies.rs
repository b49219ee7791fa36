//! What other commands make of finished studies, and what every report says of itself.

use serde_json::Value;

use crate::support::Desk;

const STUDY: &str = "study --variant brandubh --agent heuristic --nodes 200 --games 80";

fn desk_with_studies() -> (Desk, [Value; 2]) {
    let desk = Desk::new();
    let summaries = ["--out a", "--set king.range=1 --out 'b 2'"].map(|flags| desk.json(&format!("{STUDY} {flags}")));
    (desk, summaries)
}

#[test]
fn two_studies_are_compared_with_no_new_games() {
    let (desk, [a, b]) = desk_with_studies();
    let score = |summary: &Value| summary["verdict"]["defender_score"].as_f64().unwrap();
    for line in ["compare a 'b 2'", "compare --variant a 'b 2' --out both"] {
        let effect = desk.json(line)["effects"][0].take();
        assert!((effect["effect"].as_f64().unwrap() - (score(&b) - score(&a))).abs() < 1e-5, "{effect}");
        assert_eq!([&effect["rung"], &effect["headline"]], ["deep heuristic", "Helps the attackers"]);
    }
    assert_eq!(desk.table("both/levels.csv").len(), 4);
    desk.refuses("compare a 'b 2' --out a", "holds other work");
    desk.refuses("compare --variant tablut --set king.armed=no --out none", "--change");
    desk.refuses("compare a tablut", "only with other studies");
    desk.refuses("compare a both", "not a study's folder");
    desk.run(&format!("{} --out deeper", STUDY.replace("200", "300")));
    desk.refuses("compare a deeper", "different --nodes");
    std::fs::remove_file(desk.path("a/summary.json")).unwrap();
    desk.refuses("compare a 'b 2'", "not finished");
}

#[test]
fn an_effect_between_studies_allows_for_the_luck_of_their_openings() {
    let desk = Desk::new();
    let settings = "networks = 0\ngames = 400\n";
    let grid = "variant = 'brandubh-walker'\nagent = 'neural:nodes=500,noise=0.01'\nquiet_limit = [100, 102]";
    desk.write("grid.toml", format!("{settings}[grid]\n{grid}\n"));
    let by_experiment = desk.json("experiment grid.toml --out grid")["effects"][0].take();
    let entries = std::fs::read_dir(desk.path("grid/cells")).unwrap().map(|entry| entry.unwrap().path());
    let cells = Vec::from_iter(entries.filter(|path| path.is_dir()));
    let by_studies =
        desk.json(&format!("compare '{}' '{}'", cells[0].display(), cells[1].display()))["effects"][0].take();
    let width = |of: &Value| of["ci_high"].as_f64().unwrap() - of["ci_low"].as_f64().unwrap();
    let summary: Value = serde_json::from_slice(&std::fs::read(cells[0].join("summary.json")).unwrap()).unwrap();
    assert!(width(&summary["verdict"]) > 1.3 * width(&summary["ladder"][0]), "{summary}");
    for effect in [by_experiment, by_studies] {
        assert!(width(&effect) > 1.2 * width(&summary["verdict"]), "{effect}");
    }
}

#[test]
fn analyze_finds_in_a_studys_folder_the_games_of_its_tables() {
    let (desk, [a, b]) = desk_with_studies();
    let rows = |json: &Value| json["win_rates"].as_array().unwrap().clone();
    assert_eq!(rows(&desk.json("analyze a 'b 2' --out tables")), [rows(&a), rows(&b)].concat());
}

#[test]
fn every_report_says_how_it_was_made() {
    let (desk, _) = desk_with_studies();
    desk.write("grid.toml", "games = 4\n[grid]\nvariant = 'brandubh'\nagent = 'random'\n");
    for line in [STUDY, "analyze a", "compare a 'b 2'", "experiment grid.toml"] {
        let out = line.split(' ').next().unwrap();
        let (json, page) = (desk.json(&format!("{line} --out {out}")), desk.read(&format!("{out}/report.html")));
        assert_eq!(json["command"], format!("tafl {line} --out {out} --json"));
        assert!(json["version"] == env!("CARGO_PKG_VERSION") && json["method"].as_str().unwrap().contains("95%"));
        assert!(
            ["version", "date", "command", "method"].iter().all(|key| page.contains(json[key].as_str().unwrap())),
            "{line}"
        );
        assert!(json["date"].as_str().unwrap().split('-').map(str::len).eq([4, 2, 2]));
    }
}

#[test]
fn the_citation_names_this_version() {
    let citation = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../CITATION.cff")).unwrap();
    assert!(citation.lines().any(|line| line == concat!("version: ", env!("CARGO_PKG_VERSION"))));
}
