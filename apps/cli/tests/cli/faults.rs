use crate::ordeal::{disturb, ends_the_same, is_refused_a_locked_place};
use crate::support::Desk;

const RANDOM: &str = "selfplay --variant brandubh-walker --attackers random --defenders random";
const RUN: [&str; 2] = ["/games.csv", "/run.toml"];

fn survives(desk: &Desk, line: &str, products: &[&str]) {
    ends_the_same(desk, line, products);
    is_refused_a_locked_place(desk, line);
}

fn desk_with_run(games: u64) -> Desk {
    let desk = Desk::new();
    desk.run(&format!("{RANDOM} --games {games} --out run"));
    desk
}

#[test]
fn selfplay_survives_faults() {
    survives(&Desk::new(), &format!("{RANDOM} --games 10000"), &RUN);
}

#[test]
fn a_match_survives_faults() {
    survives(&Desk::new(), "match heuristic:nodes=300 heuristic:nodes=200 --variant brandubh --games 100", &RUN);
}

#[test]
fn analyze_survives_faults() {
    survives(&desk_with_run(5000), "analyze run", &["/win_rates.csv", "/game_lengths.csv", "/openings.csv"]);
}

#[test]
fn import_survives_faults() {
    survives(&desk_with_run(4000), "import run/games.csv --variant brandubh-walker", &RUN);
}

#[test]
fn export_survives_faults() {
    let products = ["/positions.csv", "/game-000000.otg", "/game-000059.otg"];
    survives(&desk_with_run(60), "export run --agent heuristic:nodes=200", &products);
}

#[test]
fn a_study_survives_faults() {
    let (desk, line) = (Desk::new(), "study --variant brandubh --agent heuristic --minutes 0.01");
    let kept = std::cell::RefCell::new(std::collections::HashMap::<String, String>::new());
    let keeps_its_games = |out: &str| {
        let mut runs = std::fs::read_dir(desk.path(&format!("{out}/runs"))).into_iter().flatten().flatten();
        let run = runs.find(|run| run.file_name().to_string_lossy().starts_with("random"));
        let now = run.and_then(|run| std::fs::read_to_string(run.path().join("games.csv")).ok()).unwrap_or_default();
        // A row that was cut short is no game, and the time may be up before it is played again.
        let whole_rows = now[..now.rfind('\n').map_or(0, |end| end + 1)].to_owned();
        assert!(now.starts_with(&kept.borrow_mut().insert(out.to_owned(), whole_rows).unwrap_or_default()));
    };
    disturb(&desk, line, keeps_its_games);
    for out in ["killed", "full"] {
        keeps_its_games(out);
        assert_eq!(desk.table(&format!("{out}/win_rates.csv")).len(), 6);
    }
    is_refused_a_locked_place(&desk, line);
}

#[test]
fn a_truncated_run_gives_its_whole_games_and_says_so() {
    let desk = desk_with_run(10);
    let games = desk.read("run/games.csv");
    let last_row = games.trim_end().rfind('\n').unwrap() + 1;
    for length in (last_row..games.len() - 11).step_by(23).chain([games.len() - 11, games.len() - 4]) {
        desk.write("run/games.csv", &games[..length]);
        let report = desk.json("analyze run --out tables");
        assert!(report["win_rates"][0]["games"] == 9 && report["warnings"].to_string().contains("only 9 of its 10"));
    }
    desk.write("run/run.toml", &desk.read("run/run.toml")[..300]);
    desk.refuses("analyze run --out tables", "run.toml");
}

#[test]
fn no_change_to_a_game_is_read_as_data() {
    let desk = Desk::new();
    let play = "selfplay --variant brandubh --attackers heuristic:depth=1 --defenders heuristic:depth=1 --max-plies 7 --out run";
    desk.run(&format!("{play} --games 2"));
    let games = desk.read("run/games.csv");
    let row = games.find('\n').unwrap() + 1;
    for at in (row..row + games[row..].find('\n').unwrap()).filter(|&at| games.as_bytes()[at].is_ascii_digit()).skip(1)
    {
        let mut altered = games.clone().into_bytes();
        altered[at] ^= 1;
        desk.write("run/games.csv", &altered);
        desk.refuses("analyze run --out tables", "games.csv:2");
    }
    for line in ["export run --out export", &format!("{play} --games 3")] {
        desk.refuses(line, "games.csv:2");
    }
    assert!(!desk.path("export").exists());
}

#[test]
fn a_truncated_or_altered_network_is_refused() {
    let desk = Desk::with_samples();
    let whole = std::fs::read(desk.path("format-1/learning/generations/00001.net")).unwrap();
    let mut altered = whole.clone();
    altered[whole.len() / 2] ^= 1;
    desk.run("selfplay --variant format-1/rules.toml --games 1 --out run");
    for bytes in [&whole[..whole.len() - 1], &whole[..100], &[], &altered] {
        desk.write("bad.net", bytes);
        for line in [
            "selfplay --variant format-1/rules.toml --attackers neural:net=bad.net",
            "match random neural:net=bad.net --variant format-1/rules.toml",
            "export run --agent neural:net=bad.net",
        ] {
            desk.refuses(&format!("{line} --out out"), "bad.net: it is not a tafl network, or is damaged");
        }
    }
    assert!(!desk.path("out").exists());
}

#[test]
fn an_experiment_survives_faults() {
    let desk = Desk::new();
    desk.write("grid.toml", "games = 300\n[grid]\nvariant = 'brandubh'\nagent = 'random'\nseed = [0, 1, 2]\n");
    survives(&desk, "experiment grid.toml", &["/effects.csv"]);
    assert!(
        ["killed", "full"].iter().all(|out| desk.read(&format!("{out}/results.csv")) == desk.read("clean/results.csv"))
    );
}

#[test]
fn building_a_book_survives_faults() {
    survives(&desk_with_run(3000), "book build run", &[""]);
}

#[test]
fn exporting_a_book_survives_faults() {
    survives(&Desk::new(), "book export tablut", &["/book.csv", "/suite.csv", "/book.otg"]);
}
