//! `tafl train` and `learn` under the faults that the other commands are tested with.
#![cfg(target_os = "linux")]

#[path = "../../cli/tests/cli/ordeal.rs"]
#[allow(dead_code)]
mod ordeal;
#[path = "../../cli/tests/cli/support.rs"]
#[allow(dead_code)]
mod support;

use ordeal::{disturb, is_refused_a_locked_place};
use support::Desk;
use tafl_agents::Network;

fn is_absent_or_sound(desk: &Desk, network: &str) -> bool {
    !desk.path(network).exists() || Network::load(&desk.path(network)).is_ok()
}

#[test]
fn training_survives_faults() {
    let desk = Desk::new();
    desk.run("selfplay --variant brandubh --attackers random --defenders random --games 300 --out run");
    let line = "train run --epochs 3 --threads 1 --device cpu";
    disturb(&desk, line, |out| assert!(is_absent_or_sound(&desk, out)));
    let bytes = |name| std::fs::read(desk.path(name)).unwrap();
    assert!(bytes("killed") == bytes("clean") && bytes("full") == bytes("clean"));
    is_refused_a_locked_place(&desk, line);

    desk.write("cut.net", &bytes("clean")[..5000]);
    desk.refuses("train run --from cut.net --out new.net", "damaged");
    desk.write("run/games.csv", desk.read("run/games.csv").replacen(",4,", ",3,", 1));
    desk.refuses("train run --out new.net", "games.csv:2");
    assert!(!desk.path("new.net").exists());
}

#[test]
fn learning_survives_faults() {
    let desk = Desk::new();
    desk.write("quick.toml", "width = 64\nnodes = 50\npositions_per_generation = 4000\n");
    let line = "learn --variant brandubh --recipe quick.toml --generations 4 --device cpu";
    disturb(&desk, line, |out| assert!(is_absent_or_sound(&desk, &format!("{out}/best.net"))));
    for out in ["killed", "full"] {
        assert_eq!(desk.table(&format!("{out}/progress.csv")).len(), 4);
        for file in ["best.net", "generations/00004.net"] {
            let bytes = |out: &str| std::fs::read(desk.path(&format!("{out}/{file}"))).unwrap();
            assert!(bytes(out) == bytes("clean"), "{out}/{file} is not what a run with no stop makes");
        }
    }
    is_refused_a_locked_place(&desk, line);

    let state = std::fs::read(desk.path("killed/generations/00004.state")).unwrap();
    desk.write("killed/generations/00004.state", &state[..state.len() - 1]);
    desk.refuses(&format!("{} --out killed", line.replace('4', "5")), "00004.state: it is damaged");

    let best = std::fs::read(desk.path("full/best.net")).unwrap();
    desk.write("full/generations/00004.net", &best[..5000]);
    desk.refuses(&format!("{} --out full", line.replace('4', "5")), "00004.net");
    assert!(std::fs::read(desk.path("full/best.net")).unwrap() == best);
}

#[test]
fn imported_games_are_trained_on_even_past_a_repetition() {
    let desk = Desk::new();
    desk.run("selfplay --variant brandubh --attackers random --defenders random --games 100 --out run");
    let games: Vec<_> = desk.table("run/games.csv").iter().map(|game| game["moves"].clone()).collect();
    let repeat = "d2-c2 d3-e3 c2-d2 e3-d3 ".repeat(3);
    desk.write("list.txt", games.iter().map(|moves| format!("{repeat}{moves}\n")).collect::<String>());
    desk.run("import list.txt --variant brandubh --out imported");
    assert!(desk.json("train imported --epochs 1 --out my.net")["positions"].as_u64().unwrap() > 2000);
}
