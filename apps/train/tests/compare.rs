//! `tafl compare`, and where learning starts, through the program `tafl` as users run them.

#[path = "../../cli/tests/cli/support.rs"]
#[allow(dead_code)]
mod support;

use std::process::Stdio;

use serde_json::Value;
use support::{Desk, wait_until};
use tafl_agents::Network;

const QUICK: &str = "compare --variant brandubh --networks 2 --nodes 300 --device cpu";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn weights(desk: &Desk, file: &str) -> String {
    Network::load(&desk.path(file)).unwrap().fingerprint()
}

#[test]
fn rivals_learn_alike_and_a_large_effect_is_found_and_explained() {
    let desk = Desk::new();
    desk.write("twin.toml", "base = 'brandubh'\nname = '=<twin>'");
    let line = format!(
        "{} --change king.range=1 twin.toml --minutes 0.3 --out out",
        QUICK.replace("2 --nodes 300", "5 --nodes 2000")
    );
    let findings = desk.json(&line);
    let (slow, twin) = (&findings["effects"][0], &findings["effects"][1]);
    assert_eq!([&slow["variant"], &twin["variant"]], ["brandubh king.range=1", "=<twin>"]);
    assert_eq!(findings["started_from"], "brandubh");
    assert!(number(&slow["ci_high"]) < 0.0 && slow["headline"] == "Helps the attackers", "{slow}");
    assert!(slow["why"].to_string().contains("Fewer games are won by the king's escape"), "{slow}");
    assert!(slow["checks"].as_array().unwrap().iter().all(|check| number(&check["effect"]) < -0.2), "{slow}");
    assert!(number(&twin["effect"]).abs() < 0.2 && twin["human_effect"].is_number(), "{twin}");

    let setting = |rival: &str, key: &str| {
        let checkpoint = desk.read(&format!("out/{rival}/learning-2/checkpoint.toml"));
        checkpoint.lines().find(|line| line.starts_with(key)).unwrap().to_owned()
    };
    for key in ["seed", "from", "learning_rate", "reuse"] {
        assert_eq!(setting("base", key), setting("other-1", key));
    }
    assert_ne!(setting("base", "seed"), setting("other-2", "seed"));

    assert_eq!(desk.table("out/effects.csv")[1]["variant"], "'=<twin>");
    let page = desk.read("out/report.html");
    assert!(page.contains("&lt;twin&gt;") && !page.contains("<twin>"));
    assert!(desk.json("analyze out/other-1/typical --out tables")["win_rates"][0]["games"].as_u64().unwrap() > 0);
    assert_eq!(desk.json(&line)["effects"], findings["effects"]);
    desk.refuses(&format!("{line} --seed 1"), "different --seed");
    desk.refuses(&format!("{line} --from tablut"), "different --from");
    desk.refuses(&format!("{line} market"), "different variants");
}

#[test]
fn a_killed_comparison_carries_on() {
    let desk = Desk::new();
    let line = format!("{QUICK} --change king.armed=no --minutes 0.08 --out out");
    let mut child = desk.command(&line).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the first games", || desk.path("out/base/runs").exists());
    child.kill().unwrap();
    child.wait().unwrap();
    let learned = weights(&desk, "out/other-1/learning-2/best.net");
    assert!(desk.json(&line)["effects"][0]["effect"].is_number());
    assert_eq!(weights(&desk, "out/other-1/learning-2/best.net"), learned);
}

#[test]
fn a_wrong_comparison_is_refused_before_any_work() {
    let desk = Desk::new();
    for (flags, cause) in [
        ("", "OTHER"),
        ("--change king.armd=no", "--change king.armd=no: unknown key"),
        ("tablot", "did you mean `tablut`"),
        ("tablut --from nowhere.net", "--from nowhere.net"),
        ("tablut --from tablut --from-nothing", "cannot be used with"),
        (&"tablut ".repeat(17), "from 1 to 16"),
    ] {
        desk.refuses(&format!("{QUICK} {flags} --out out"), cause);
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn a_study_starts_from_the_nearest_network_or_the_one_that_is_named() {
    let desk = Desk::new();
    let line = "study --variant brandubh --set king.armed=anvil --minutes 0.01 --games 2 --nodes 100 --networks 1";
    let start = |flags: &str, out: &str| desk.json(&format!("{line} {flags} --out {out}"))["started_from"].take();
    assert_eq!(start("", "nearest"), "brandubh");
    assert_eq!(weights(&desk, "nearest/start.net"), weights(&desk, "nearest/learning-1/generations/00000.net"));
    assert_eq!(start("--from copenhagen", "named"), "copenhagen");
    assert_eq!(start("", "named"), "copenhagen");
    assert_eq!(start("--from-nothing", "blank"), Value::Null);
    desk.refuses(&format!("{line} --from tablut --out named"), "different --from");
}

#[test]
fn the_cells_of_an_experiment_start_from_one_network() {
    let desk = Desk::new();
    desk.write("grid.toml", "minutes = 0.01\ngames = 40\nnodes = 200\n[grid]\nvariant = 'brandubh'\nthrone.hostile_to = [['attackers', 'defenders'], []]\n");
    let results = desk.json("experiment grid.toml --out out");
    let cells = results["cells"].as_array().unwrap().iter();
    let starts: Vec<String> =
        cells.map(|cell| weights(&desk, &format!("out/cells/{}/start.net", cell["cell"].as_str().unwrap()))).collect();
    assert_eq!(starts[0], starts[1]);
}

#[test]
fn a_network_is_seen_to_improve_where_one_side_nearly_always_wins() {
    let desk = Desk::new();
    desk.write("quick.toml", "positions_per_generation = 60000");
    desk.run("learn --variant ashton --recipe quick.toml --generations 4 --device cpu --out net");
    let later = &desk.table("net/progress.csv")[1..];
    let mean = |column: &str| later.iter().map(|row| row[column].parse::<f64>().unwrap()).sum::<f64>() / 3.0;
    assert!(mean("score_against_best") > 0.65, "{later:?}");
}

#[test]
fn stored_studies_and_comparisons_are_carried_on() {
    let desk = Desk::with_samples();
    let old =
        "study --variant brandubh --set king.armed=no --minutes 0.001 --games 2 --nodes 100 --out format-1/half-done";
    let carried_on = desk.json(old);
    assert_eq!(carried_on["started_from"], Value::Null);
    assert!(carried_on["warnings"].to_string().contains("Another version of tafl began"), "{carried_on}");
    assert!(desk.path("format-1/half-done/learning-2/best.net").exists());
    let study = desk.json("study --variant brandubh --agent random --games 3 --out format-2/study");
    assert_eq!(study["ladder"][0]["games"], 3);
    let experiment = desk.json("experiment format-1/experiment.toml --out format-2/experiment --dry-run");
    assert_eq!(experiment["cells"][0]["status"], "done");
    let line = format!("{QUICK} --change king.armed=no --minutes 0.01 --from-nothing --out format-1/compare");
    assert_eq!(desk.json(&line)["effects"][0]["variant"], "brandubh king.armed=no");
    desk.refuses(&format!("{line} --seed 1"), "different --seed");
}

#[test]
fn a_recipe_is_read_against_the_defaults_of_its_variant() {
    let desk = Desk::new();
    desk.write("other.toml", "lambda = 0.8");
    desk.write("grid.toml", "[grid]\nvariant = 'tablut'\nrecipe = ['default', 'other.toml']\n");
    assert_eq!(desk.json("experiment grid.toml --dry-run")["cells"][1]["status"], "pending");
}
