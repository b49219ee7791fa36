use std::collections::BTreeMap;

use tafl_engine::{Game, Rules};

use crate::support::Desk;

const PLAY: &str = "selfplay --variant brandubh --attackers random --defenders random --max-plies 60";
const TABLES: [&str; 4] = ["win_rates.csv", "game_lengths.csv", "endings.csv", "openings.csv"];

fn assert_same_tables(desk: &Desk, one: &str, other: &str) {
    for table in TABLES {
        assert_eq!(desk.read(&format!("{one}/{table}")), desk.read(&format!("{other}/{table}")), "{table}");
    }
}

#[test]
fn the_tables_count_what_the_run_holds() {
    let desk = Desk::new();
    desk.run(&format!("{PLAY} --games 500 --out run"));
    desk.run("analyze run --out tables");
    let (games, rates) = (desk.table("run/games.csv"), desk.table("tables/win_rates.csv").remove(0));
    let count = |winner: &str| games.iter().filter(|game| game["winner"] == winner).count() as f64;
    for (column, winner) in [
        ("attacker_wins", "attackers"),
        ("defender_wins", "defenders"),
        ("draws", "draw"),
        ("unfinished", "unfinished"),
    ] {
        assert_eq!(rates[column], count(winner).to_string());
    }
    let score = (count("defenders") + count("draw") / 2.0) / (500.0 - count("unfinished"));
    assert!(count("unfinished") > 0.0 && (rates["defender_score"].parse::<f64>().unwrap() - score).abs() < 1e-6);
    let plies: f64 = games.iter().map(|game| game["plies"].parse::<f64>().unwrap()).sum();
    for (table, column) in [("game_lengths", "plies"), ("endings", "mean_plies")] {
        let rows = desk.table(&format!("tables/{table}.csv"));
        let total: f64 =
            rows.iter().map(|row| row["games"].parse::<f64>().unwrap() * row[column].parse::<f64>().unwrap()).sum();
        assert!((total - plies).abs() < 0.01);
    }
}

/// The least of a position's eight images, made by turning the text of its board.
fn folded(rules: &Rules, moves: &[&str]) -> Vec<Vec<char>> {
    let mut game = Game::new(rules);
    game.play_written(&moves.join(" ")).unwrap();
    let text = game.position().to_string();
    let mut board: Vec<Vec<char>> =
        text.lines().take(7).map(|line| line.chars().filter(|c| "tTK.+".contains(*c)).collect()).collect();
    let mut images = Vec::new();
    for _ in 0..4 {
        board.reverse();
        images.push(board.clone());
        board = (0..7).map(|file| board.iter().map(|rank| rank[file]).collect()).collect();
        images.push(board.clone());
    }
    images.into_iter().min().unwrap()
}

#[test]
fn openings_fold_as_a_brute_force_count_folds_them() {
    let (desk, rules) = (Desk::new(), Rules::preset("brandubh").unwrap());
    desk.run(&format!("{PLAY} --games 3000 --out run"));
    desk.run("analyze run --out tables --opening-depth 3 --min-games 1");
    let mut counted = BTreeMap::new();
    for game in desk.table("run/games.csv") {
        let moves: Vec<&str> = game["moves"].split(' ').collect();
        (1..=3).for_each(|depth| *counted.entry((depth, folded(&rules, &moves[..depth]))).or_insert(0) += 1);
    }
    let rows = desk.table("tables/openings.csv");
    let entry = |row: &crate::support::Row| {
        (
            (row["depth"].parse().unwrap(), folded(&rules, &row["moves"].split(' ').collect::<Vec<_>>())),
            row["games"].parse().unwrap(),
        )
    };
    assert_eq!(rows.len(), counted.len());
    assert_eq!(rows.iter().map(entry).collect::<BTreeMap<_, u32>>(), counted);
    assert_eq!(rows.iter().filter(|row| row["depth"] == "1").count(), 5);
}

#[test]
fn shards_add_up_to_their_run_and_no_game_counts_twice() {
    let desk = Desk::new();
    desk.run(&format!("{PLAY} --games 100 --out whole"));
    (0..3).for_each(|shard| drop(desk.run(&format!("{PLAY} --games 100 --shard {shard}/3 --out shard{shard}"))));
    desk.run("analyze whole --out a");
    desk.run("analyze shard2 shard0 shard1 --out b");
    desk.run("analyze shard1 whole whole --out c");
    assert_same_tables(&desk, "a", "b");
    assert_same_tables(&desk, "a", "c");
}

#[test]
fn a_run_reads_the_same_after_a_spreadsheet() {
    let desk = Desk::new();
    desk.run(&format!("{PLAY} --games 40 --out run"));
    desk.run("analyze run --out clean");
    let saved =
        format!("\u{feff}My games\n\n{};;;\n", desk.read("run/games.csv").replace(',', ";")).replace('\n', "\r\n");
    desk.write("run/games.csv", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    desk.run("analyze run --out saved");
    assert_same_tables(&desk, "clean", "saved");
}

#[test]
fn an_altered_game_is_refused_by_its_line() {
    let desk = Desk::new();
    desk.run(&format!("{PLAY} --games 40 --out run"));
    let games = desk.read("run/games.csv");
    let line = games.lines().position(|line| line.contains("defenders,escape")).unwrap() + 1;
    desk.write("run/games.csv", games.replacen("defenders,escape", "attackers,escape", 1));
    desk.refuses("analyze run --out tables", &format!("games.csv:{line}: the result"));
}

#[test]
fn different_rules_never_share_a_row_and_names_stay_text() {
    let desk = Desk::new();
    desk.run(&format!("{PLAY} --games 5 --set name==cmd --out one"));
    desk.run(&format!("{PLAY} --games 5 --set name==cmd --set king.armed=no --out other"));
    desk.refuses("analyze one other --out tables", "king.armed");
    desk.run("analyze one --out tables");
    assert_eq!(desk.table("tables/win_rates.csv")[0]["variant"], "'=cmd");
}

#[test]
fn what_would_mislead_is_said() {
    let desk = Desk::new();
    for (flags, warning) in [
        ("--even-openings", "nothing about the variant's balance"),
        ("--shard 1/2", "lacks the shard with game 0"),
        ("--max-plies 12", "unfinished"),
        ("--opening-plies 0 --set attackers.range=1 --set defenders.range=1 --max-plies 1", "are different"),
    ] {
        let out = flags.replace([' ', '/'], "");
        desk.run(&format!(
            "selfplay --variant brandubh --attackers random --defenders random --games 40 {flags} --out ./{out}"
        ));
        assert!(
            desk.json(&format!("analyze ./{out} --out tables"))["warnings"].to_string().contains(warning),
            "{flags}"
        );
    }
}

#[test]
fn a_one_sided_match_is_no_sign_of_a_fair_variant() {
    let desk = Desk::new();
    desk.run("match heuristic:depth=2 random --variant tablut --games 200 --out run");
    desk.run("analyze run --out tables");
    assert!(desk.read("tables/report.html").contains("No verdict on the variant"));
}
