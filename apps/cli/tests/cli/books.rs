use serde_json::Value;
use tafl_agents::Book;
use tafl_engine::{Game, Rules, Symmetry};

use crate::support::Desk;

const GROW: &str = "book build --variant brandubh --agent heuristic:nodes=3000";

fn desk_with_games() -> Desk {
    let desk = Desk::new();
    desk.run(
        "selfplay --variant brandubh --attackers random --defenders random --opening-plies 0 --games 300 --out run",
    );
    desk
}

fn moves(desk: &Desk, line: &str) -> Vec<Value> {
    desk.json(&format!("book show {line}"))["moves"].as_array().unwrap().clone()
}

#[test]
fn a_book_of_games_agrees_with_the_openings_table_and_counts_no_game_twice() {
    let desk = desk_with_games();
    desk.run("analyze run --out tables");
    assert_eq!(desk.json("book build run run --max-plies 2 --out games.book")["new_games"], 300);
    let table = desk.table("tables/openings.csv");
    assert_eq!(moves(&desk, "games.book").len(), 5);
    for entry in moves(&desk, "games.book") {
        let row = table.iter().find(|row| entry["move"] == row["moves"]).unwrap();
        assert!(
            ["games", "defender_score", "ci_low"]
                .iter()
                .all(|column| entry[column].as_f64() == row[*column].parse().ok()),
            "{entry}"
        );
    }
    desk.run(
        "selfplay --variant brandubh --attackers random --defenders random --opening-plies 0 --games 350 --out run",
    );
    desk.refuses("book build run --out games.book", "--max-plies 2");
    assert_eq!(desk.json("book build run --max-plies 2 --out games.book")["new_games"], 50);
    assert_eq!(moves(&desk, "games.book").iter().map(|entry| entry["games"].as_u64().unwrap()).sum::<u64>(), 350);
}

#[test]
fn a_probe_answers_in_the_orientation_asked() {
    let rules = Rules::preset("brandubh").unwrap();
    let (book, mut game) = (Book::built_in(&rules).unwrap(), Game::new(&rules));
    for _ in 0..5 {
        let after = |position: &tafl_engine::Position| -> Vec<_> {
            let result = |entry: &tafl_agents::BookMove| {
                let mut next = position.clone();
                next.play(entry.mv).unwrap();
                (next.canonical_hash(), entry.value)
            };
            book.moves(position).iter().map(result).collect()
        };
        assert!(
            Symmetry::all().all(|symmetry| after(&game.position().transformed(symmetry)) == after(game.position()))
        );
        game.play(book.moves(game.position())[0].mv).unwrap();
    }
}

#[test]
fn a_grown_book_is_the_same_on_any_threads_backs_its_values_up_and_is_extended() {
    let desk = Desk::new();
    for threads in [1, 3] {
        desk.run(&format!("{GROW} --positions 80 --threads {threads} --out {threads}.book"));
    }
    assert!(std::fs::read(desk.path("1.book")).unwrap() == std::fs::read(desk.path("3.book")).unwrap());
    let best = &moves(&desk, "1.book --tree")[0];
    assert_eq!(
        (&best["value"], best["depth"].as_u64()),
        (&best["replies"][0]["value"], best["replies"][0]["depth"].as_u64().map(|depth| depth + 1))
    );
    assert_eq!(desk.json(&format!("{GROW} --positions 120 --out 1.book"))["positions"], 120);
    desk.refuses("book build --positions 200 --out 1.book", "another evaluation");
}

#[test]
fn a_book_spends_no_search_on_the_mirror_images_of_a_move() {
    let desk = Desk::new();
    desk.run(&format!("{GROW} --positions 1 --out start.book"));
    let search = desk.json("search --variant brandubh --agent heuristic:nodes=3000 --lines 5");
    assert_eq!(moves(&desk, "start.book")[0]["depth"], search["depth"]);
}

#[test]
fn a_grown_book_answers_moves_that_its_search_did_not_list() {
    let desk = Desk::new();
    desk.run("book build --variant copenhagen --agent neural:nodes=3000 --positions 300 --out sparred.book");
    desk.run("book export sparred.book --out book");
    let mut counts = std::collections::HashMap::new();
    for row in desk.table("book/book.csv").iter().filter(|row| row["ply"] != "0") {
        *counts.entry(row["moves"].clone()).or_insert(0) += 1;
    }
    // A search lists four moves, or twice as many as the last.
    assert!(counts.values().any(|count| (5..8).contains(count)), "{counts:?}");
}

#[test]
fn a_proved_position_is_marked_and_not_expanded() {
    let desk = Desk::new();
    let rules = "--set board=/7/7/2K4/7/5t1/5t1/7/ --set first=defenders";
    assert_eq!(desk.json(&format!("{GROW} {rules} --positions 50 --out won.book"))["positions"], 1);
    let best = &moves(&desk, "won.book")[0];
    assert_eq!((&best["proved_winner"], &best["proved_plies"]), (&"defenders".into(), &3.into()));
}

#[test]
fn an_agent_plays_from_its_book_with_the_variety_asked_for() {
    let desk = Desk::new();
    let first_moves = |variety: &str| {
        desk.run(&format!("selfplay --variant brandubh --attackers random:book=brandubh,variety={variety} --defenders random --opening-plies 0 --max-plies 1 --games 200 --out {variety}"));
        assert!(desk.read(&format!("{variety}/run.toml")).contains("book = "));
        desk.json(&format!("book build {variety} --out {variety}.book"))["move_count"].as_u64().unwrap()
    };
    assert!(first_moves("0") == 1 && first_moves("1") > 2);
}

#[test]
fn a_book_for_other_rules_or_a_damaged_one_is_refused_by_name_and_kept() {
    let desk = desk_with_games();
    desk.run("book build run --out good.book");
    desk.refuses(
        "search --variant brandubh-walker --agent heuristic:book=good.book",
        "book good.book: it was made for brandubh",
    );
    desk.refuses("book build --out empty.book", "--minutes or --positions");
    desk.refuses("book show good.book --variant tablut", "book good.book");
    desk.refuses("book build --variant tablut --positions 1 --out good.book", "book good.book");
    let good = std::fs::read(desk.path("good.book")).unwrap();
    let flipped = good.iter().enumerate().map(|(at, byte)| byte ^ u8::from(at == good.len() / 2)).collect();
    let newer = [b"tafl book 2", &good[11..]].concat();
    for (bytes, cause) in [
        (flipped, "damaged"),
        (good[..good.len() - 43].to_vec(), "damaged"),
        (Vec::new(), "not a tafl book"),
        (newer, "newer"),
    ] {
        desk.write("bad.book", &bytes);
        desk.refuses("book show bad.book", cause);
        desk.refuses("book build run --out bad.book", "book bad.book");
        assert!(std::fs::read(desk.path("bad.book")).unwrap() == bytes);
    }
}

#[test]
fn an_export_has_every_move_and_a_suite_that_all_three_commands_play() {
    let desk = Desk::new();
    let report = desk.json("book export tablut --out book");
    assert_eq!(report["move_count"], desk.table("book/book.csv").len());
    assert!(desk.read("book/book.otg").contains("\n1b.1.1a. ..... "));
    desk.run("import book/book.otg --out main-line");
    let suite = desk.table("book/suite.csv");
    assert!(suite.len() > 20 && suite.iter().all(|row| (row["value"].parse::<f64>().unwrap() - 0.5).abs() <= 0.1));
    assert!(suite.iter().take(20).all(|row| !moves(&desk, &format!("tablut --moves '{}'", row["moves"])).is_empty()));
    let flags = "--variant tablut --openings book/suite.csv --games 20";
    desk.run(&format!("selfplay --attackers random --defenders random {flags} --out run"));
    desk.run(&format!("match random heuristic:depth=1 {flags} --out match"));
    let study = desk.json(&format!("study --agent random {flags} --out study"));
    assert!(study["warnings"].to_string().contains("a suite of") && study["verdict"]["finding"] == "not-settled");
    let openings = |run: &str| -> std::collections::HashSet<String> {
        let opening = |game: &crate::support::Row| {
            game["moves"].split(' ').take(game["opening_plies"].parse().unwrap()).collect::<Vec<_>>().join(" ")
        };
        desk.table(&format!("{run}/games.csv")).iter().map(opening).collect()
    };
    assert_eq!((openings("run").len(), openings("match").len()), (20, 10));
    assert!(openings("run").iter().all(|opening| suite.iter().any(|row| row["moves"] == *opening)));
    desk.refuses("selfplay --variant brandubh --openings book/suite.csv --out other", "suite.csv:2");
    assert!(desk.json("book export copenhagen-lite --out few")["warnings"].to_string().contains("--even-within"));
    desk.write("book/book.csv", "mine");
    desk.refuses("book export tablut --out book", "did not write this");
}

#[test]
fn solve_gives_a_proof_or_says_that_it_has_none() {
    let desk = Desk::new();
    let won = desk.json("solve --variant brandubh --position /7/7/2K4/7/5t1/5t1/7/ --side defenders --max-plies 5");
    assert_eq!(
        (&won["winner"], &won["plies"], won["line"].as_array().unwrap().len()),
        (&"defenders".into(), &3.into(), 3)
    );
    let open = desk.json("solve --variant brandubh --max-plies 4");
    assert!(open["winner"].is_null() && open["line"].is_null() && open["plies_ruled_out"] == 4);
}

#[test]
fn timed_runs_with_the_same_settings_are_different_games() {
    let desk = Desk::new();
    for (run, seed) in [("one", 0), ("two", 1)] {
        desk.run(&format!("selfplay --variant brandubh --attackers heuristic:ms=1 --defenders random --games 3 --seed {seed} --out {run}"));
    }
    desk.write("two/run.toml", desk.read("one/run.toml"));
    assert_eq!(desk.json("book build one two one --out timed.book")["new_games"], 6);
}

#[test]
fn a_repertoire_starts_from_a_built_in_book_and_deepens_one_line_for_one_side() {
    let desk = Desk::new();
    let size = desk.json("book build --from tablut --out my.book")["positions"].as_u64().unwrap();
    let (line, before) = ("e3-a3 d1-a1 e4-b4 f1-i1", moves(&desk, "tablut").len());
    assert!(moves(&desk, &format!("my.book --moves '{line}'")).is_empty());
    let grow =
        format!("book build --from tablut --for defenders --moves '{line}' --agent neural:nodes=500 --out my.book");
    assert_eq!(desk.json(&format!("{grow} --positions {}", size + 12))["positions"], size + 12);
    assert_eq!(moves(&desk, "my.book").len(), before);
    let tree = moves(&desk, &format!("my.book --moves '{line}' --tree --for defenders --lines 3"));
    assert_eq!((tree.len(), tree[0]["replies"].as_array().unwrap().len()), (1, 3));
    // The new positions are reached from the start, so they outlive the next build.
    assert_eq!(desk.json(&format!("{grow} --positions 1"))["positions"], size + 12);
    desk.refuses("book build --from brandubh --variant tablut --out my.book", "did not start --from");
}

#[test]
fn every_built_in_book_can_be_grown_further_by_its_built_in_network() {
    let desk = Desk::new();
    for (preset, _) in tafl_data::BOOKS {
        let build = format!("book build --from {preset} --out {preset}.book");
        let size = desk.json(&build)["positions"].as_u64().unwrap();
        let grown = desk.json(&format!("{build} --agent neural:nodes=500 --positions {}", size + 1));
        assert!(grown["positions"].as_u64().unwrap() > size, "{preset}");
    }
}

#[test]
fn one_players_games_are_counted_once_and_sorted_by_popularity_and_their_poor_moves_are_listed() {
    let desk = Desk::new();
    let games = ["Al,Bo,d2-a2 c4-c1", "Al,Cy,d2-a2 c4-c2", "Al,Bo,d2-c2 e4-e2", "Bo,Al,d2-c2 e4-e3", "Bo,Cy,d1-c1"];
    desk.write("games.csv", format!("attackers,defenders,moves,winner\n{},defenders\n", games.join(",defenders\n")));
    desk.run("import games.csv --variant brandubh --out run");
    desk.refuses("book build run --player Di --out my.book", "played none");
    assert_eq!(desk.json("book build run --from brandubh --player al --for attackers --out my.book")["new_games"], 3);
    let first = |flags: &str| moves(&desk, &format!("my.book {flags}"))[0]["move"].clone();
    assert_eq!([first(""), first("--sort popularity")], ["d2-c2", "d2-a2"]);
    let found = desk.json("book disagreements my.book --min-games 2 --min-loss 0.01");
    let poor = &found["disagreements"][0];
    assert_eq!([&poor["move"], &poor["best_move"]], ["d2-a2", "d2-c2"]);
    assert_eq!(poor["valued_by_book"], true);
    assert_eq!([&found["moves_judged"], &poor["games"], &poor["best_games"]], [1, 2, 1]);
    assert_eq!(desk.json("book build run --player Al --out my.book")["new_games"], 1);
    assert_eq!(desk.json("book build run --out my.book")["new_games"], 1);
}

#[test]
fn a_file_that_has_the_name_of_our_lock_is_left_alone() {
    let desk = Desk::new();
    desk.write("my.book.lock", "mine");
    desk.run("book build --variant brandubh --positions 1 --agent heuristic:nodes=100 --out my.book");
    assert_eq!(desk.read("my.book.lock"), "mine");
}
