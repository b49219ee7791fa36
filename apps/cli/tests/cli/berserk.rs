//! Special men and berserk runs, through every command that meets moves.

use crate::support::{Desk, Row, tafl};

const EVERY_KIND: &str =
    "--variant 'dim:7 ks:w kj:j sw:s swf:n ber:m start:/1tMN1m1/c2g2n/T5G/Mt1K1tC/T5T/m2t2t/1t1TTt1/'";
const CARELESS: &str = "--attackers heuristic:depth=1,noise=0.2 --defenders heuristic:depth=1,noise=0.2";

/// Each move's two squares.
fn moves(game: &Row) -> Vec<(&str, &str)> {
    game["moves"].split(' ').map(|word| word.split('x').next().unwrap().split_once('-').unwrap()).collect()
}

fn has_run(game: &Row) -> bool {
    moves(game).windows(2).any(|pair| pair[0].1 == pair[1].0)
}

#[test]
fn games_come_back_whole_from_opentafls_files() {
    for (variant, marks) in [("--variant berserk", ["^", "=", " N", " c"]), (EVERY_KIND, ["^", "=", "^=", " n"])] {
        let desk = Desk::new();
        desk.run(&format!("selfplay {variant} {CARELESS} --games 40 --max-plies 1000 --out run"));
        desk.run("export run --only otg --out files");
        let names: Vec<String> = (0..40).map(|game| format!("files/game-{game:06}.otg")).collect();
        let turns = |name: &String| desk.read(name).split_once("\n1. ").unwrap().1.to_owned();
        assert!(marks.iter().all(|mark| names.iter().any(|name| turns(name).contains(mark))), "{variant}");
        desk.run(&format!("import {} --out back", names.join(" ")));
        let [played, read] = ["run/games.csv", "back/games.csv"].map(|name| desk.table(name));
        assert!(played.iter().any(has_run));
        assert_eq!(played.iter().any(|game| moves(game).iter().any(|mv| mv.0 == mv.1)), variant.contains("berserk"));
        for (played, read) in played.iter().zip(&read) {
            assert_eq!([&played["moves"], &played["winner"]], [&read["moves"], &read["winner"]]);
        }
    }
}

const KNIGHT: &str =
    "--variant berserk --set first=defenders --set board=/11/1Nt1t1t4/11/11/11/5K5/11/11/11/c8c1/1t7t1/";

#[test]
fn a_list_with_a_turn_on_each_line_is_one_game_however_long_a_turn_is() {
    let desk = Desk::new();
    desk.write("game.txt", "1. Nb2^d2xc2 Nd2^=f2xe2 b11-b9\n2. f6-f7 b9-b8\n3. f2-h2 resigned\n");
    desk.run(&format!("import game.txt {KNIGHT} --out run"));
    let games = desk.table("run/games.csv");
    assert_eq!((games.len(), games[0]["winner"].as_str()), (1, "defenders"));
    assert_eq!(games[0]["moves"], "b2-d2xc2 d2-f2xe2 f2-f2 b11-b9 f6-f7 b9-b8 f2-h2xg2");
}

#[test]
fn both_protocols_carry_runs() {
    let desk = Desk::new();
    let engine = format!("{} engine --agent heuristic:depth=1", tafl().display());
    for (variant, agent) in
        [("--variant berserk", format!("uci:cmd={engine} --protocol uci")), (EVERY_KIND, format!("otep:cmd={engine}"))]
    {
        let folder = &agent[..3];
        desk.run(&format!(
            "match heuristic:depth=1,noise=0.1 '{agent}' {variant} --games 6 --max-plies 150 --out {folder}"
        ));
        let games = desk.table(&format!("{folder}/games.csv"));
        assert!(games.iter().any(has_run) && games.iter().all(|game| game["reason"] != "forfeit"), "{games:?}");
    }
}

#[test]
fn a_book_values_a_move_that_keeps_the_turn_for_its_own_side() {
    let desk = Desk::new();
    let board =
        "--variant berserk --set first=defenders --set board=/11/1Nt1t1t1t2/11/11/5t5/4tKt4/11/11/1c7c1/11/1t7t1/";
    desk.run(&format!("book build {board} --agent heuristic:depth=3 --positions 12 --moves b2-d2 --out my.book"));
    let best =
        |moves: &str| desk.json(&format!("book show my.book --moves '{moves}'"))["moves"].as_array().unwrap().clone();
    let capture = best("").into_iter().find(|row| row["move"].as_str().unwrap().starts_with("b2-d2")).unwrap();
    assert_eq!(capture["value"], best("b2-d2")[0]["value"]);
    assert!((capture["value"].as_f64().unwrap() - 0.5).abs() > 0.02);
}

#[test]
fn a_proof_holds_runs_of_both_sides_and_is_rejected_without_them() {
    use std::io::{Read, Write};

    let desk = Desk::new();
    desk.write("five.toml", include_str!("../../../../data/variants/five.toml"));
    let solve = "solve --variant five.toml --set berserk=must-move --set attackers.range=1 --set king.range=1 --set defenders.range=1";
    for (nodes, folder) in [(2_000_000, "whole"), (3_000, "split")] {
        let solved = desk.json(&format!("{solve} --nodes {nodes} --out {folder}"));
        assert_eq!(desk.json(&format!("solve --check {folder}"))["plies"], solved["plies"]);
    }
    let (file, mut text) = (std::fs::File::open(desk.path("whole/proof.txt.gz")).unwrap(), String::new());
    flate2::read::MultiGzDecoder::new(file).read_to_string(&mut text).unwrap();
    assert!(text.lines().skip(2).any(|line| line.len() == 5), "the winner never goes berserk");
    let again = text.split_whitespace().find(|word| word.ends_with(":+")).unwrap();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(text.replacen(again, "", 1).as_bytes()).unwrap();
    desk.write("whole/proof.txt.gz", packed.finish().unwrap());
    desk.refuses("solve --check whole", "this reply has no answer");
}
