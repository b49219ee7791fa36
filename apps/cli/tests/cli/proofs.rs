//! Long proofs: `solve --out`, `--check`, `--estimate` and `--learn`, and playing from one.

use std::io::{Read, Write};
use std::process::Stdio;

use crate::support::{Desk, wait_until};

const SOLVE: &str = "solve --variant five.toml";

/// With the samples, which have a proof of `five.toml`.
fn desk() -> Desk {
    let desk = Desk::with_samples();
    desk.write("five.toml", include_str!("../../../../data/variants/five.toml"));
    desk
}

fn proof_text(desk: &Desk) -> String {
    let (file, mut text) = (std::fs::File::open(desk.path("format-1/proof/proof.txt.gz")).unwrap(), String::new());
    flate2::read::MultiGzDecoder::new(file).read_to_string(&mut text).unwrap();
    text
}

fn set_proof_text(desk: &Desk, text: &str) {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(text.as_bytes()).unwrap();
    desk.write("format-1/proof/proof.txt.gz", packed.finish().unwrap());
}

#[test]
fn the_five_board_is_solved_from_its_start_and_is_no_short_win() {
    let desk = desk();
    let checked = desk.json("solve --check format-1/proof");
    assert!(checked["winner"] == "defenders" && checked["positions"].as_u64().unwrap() > 1000);
    assert_eq!(desk.json(&format!("{SOLVE} --max-plies 8 --seconds 600"))["plies_ruled_out"], 8);
    assert_eq!(desk.json(&format!("{SOLVE} --out format-1/proof"))["plies"], checked["plies"]);
}

#[test]
fn with_a_king_who_steps_it_takes_a_proof_of_many_parts() {
    let desk = desk();
    let solved = desk.json(&format!("{SOLVE} --set king.range=1 --nodes 100000 --out proof"));
    let checked = desk.json("solve --check proof");
    assert!(checked["winner"] == "defenders" && checked["parts"].as_u64().unwrap() > 20);
    assert_eq!([&solved["plies"], &solved["positions"]], [&checked["plies"], &checked["positions"]]);
}

#[test]
fn a_guide_leads_to_a_proof_that_holds() {
    let desk = desk();
    let learned = desk.json(&format!("{SOLVE} --learn guide.net --seconds 1"));
    assert!(learned["claimed_winner"] == "defenders" && learned["lines"] != 0);
    assert!(desk.json(&format!("{SOLVE} --guide guide.net --estimate 5"))["positions"].is_number());
    let solved = desk.json(&format!("{SOLVE} --guide guide.net --nodes 5000 --out proof"));
    let checked = desk.json("solve --check proof");
    assert!(checked["winner"] == "defenders" && checked["parts"] != 1);
    assert_eq!([&solved["plies"], &solved["positions"]], [&checked["plies"], &checked["positions"]]);
}

#[test]
fn a_guide_serves_only_its_own_rules_and_winner_and_replaces_no_other_file() {
    let desk = desk();
    let guided = format!("{SOLVE} --guide format-2/guide.net");
    let standing = desk.json(&format!("{guided} --nodes 100 --seconds 0.000001 --out begun"));
    assert!(standing["claimed_winner"] == "defenders" && standing["hardest_score"].is_null());
    assert!(!desk.run(&format!("{guided} --seconds 0.000001 --out begun")).contains('%'));
    desk.refuses(&format!("{SOLVE} --net format-2/guide.net"), "cannot play");
    desk.refuses("study --variant five.toml --from format-2/guide.net --out study", "cannot play");
    desk.refuses(&format!("{guided} --estimate 1 --shard 0/2"), "cannot be used with");
    desk.refuses(&format!("{guided} --winner attackers --out other"), "not the attackers");
    desk.refuses(&format!("{guided} --set king.range=1 --out other"), "it was trained for five");
    for (file, cause) in [("format-2/learning/generations/00001.net", "plays games"), ("five.toml", "network")] {
        let before = std::fs::read(desk.path(file)).unwrap();
        desk.refuses(&format!("{SOLVE} --learn {file}"), cause);
        assert_eq!(std::fs::read(desk.path(file)).unwrap(), before);
    }
    assert!(!desk.path("other").exists());
}

#[test]
fn a_proof_with_any_flaw_is_rejected() {
    let desk = desk();
    let text = proof_text(&desk);
    set_proof_text(&desk, &text);
    desk.run("solve --check format-1/proof");
    let lines: Vec<&str> = text.lines().collect();
    let replies = lines[2].split_once(' ').unwrap();
    let (first_part, last_part) = (text[1..].find('#').unwrap() + 1, text.rfind('#').unwrap());
    let (heading, plies) = lines[0].rsplit_once(' ').unwrap();
    let with_line =
        |number: usize, line: &str| [&lines[..number], &[line], &lines[number + 1..]].concat().join("\n") + "\n";
    let cited = text[last_part..].split_whitespace().find(|word| word.ends_with('*')).unwrap();
    for (flawed, cause) in [
        (format!("{}{}", &text[..last_part], text[last_part..].replacen(cited, "", 1)), "this reply has no answer"),
        (with_line(2, replies.1), "this reply has no answer"),
        (with_line(1, "c3-a1"), "is not a move"),
        (with_line(1, if lines[1] == "c4-b4" { "c4-d4" } else { "c4-b4" }), "does not hold"),
        (with_line(0, &format!("{heading} {}", plies.parse::<u8>().unwrap() - 4)), "plies"),
        (text[first_part..].to_owned(), "no earlier part"),
        (format!("{}{}", &text[last_part..], &text[..last_part]), "no earlier part"),
        (text[..last_part].to_owned(), "no part proves the position"),
    ] {
        set_proof_text(&desk, &flawed);
        desk.refuses("solve --check format-1/proof", cause);
    }
    set_proof_text(&desk, &text);
    let claim = desk.read("format-1/proof/solve.toml");
    for (from, to, cause) in [
        ("winner = \"defenders\"", "winner = \"attackers\"", "does not hold"),
        ("quiet_limit = 0", "quiet_limit = 10", "the quiet limit"),
        ("moves = \"\"", "moves = \"b1-b2 c2-d2\"", "no part proves the position"),
    ] {
        desk.write("format-1/proof/solve.toml", claim.replace(from, to));
        desk.refuses("solve --check format-1/proof", cause);
    }
    desk.refuses("solve --check format-1/half-proof", "not finished");
}

#[test]
fn play_that_goes_round_in_a_circle_is_no_proof() {
    let desk = desk();
    let rules = "format = 1\nwinner = \"defenders\"\nposition = \"/1tT2/T1T2/1T3/3K1/5/\"\nside_to_move = \"defenders\"\nmoves = \"\"\n";
    let claim = desk.read("format-1/proof/solve.toml");
    desk.write("format-1/proof/solve.toml", rules.to_owned() + &claim[claim.find("[rules").unwrap()..]);
    set_proof_text(&desk, "# /1tT2/T1T2/1T3/3K1/5/ defenders 99\nd4-d3\nb1-b2:d3-d4\nb2-b1:d4-d3\n");
    desk.refuses("solve --check format-1/proof", "round in a circle");
}

#[test]
fn a_proof_is_a_book_that_never_loses_its_way() {
    let desk = desk();
    let plies = desk.json("solve --check format-1/proof")["plies"].as_u64().unwrap();
    for (attackers, out) in [("random", "careless"), ("heuristic:nodes=2000,noise=0.05", "stubborn")] {
        let play = format!(
            "--attackers {attackers} --defenders random:book=format-1/proof --opening-plies 0 --max-plies {plies}"
        );
        assert_eq!(
            desk.json(&format!("selfplay --variant five.toml {play} --games 200 --out {out}"))["defender_wins"],
            200
        );
    }
    desk.refuses("search --variant brandubh --agent random:book=format-1/proof", "it was made for five");
}

#[test]
fn a_proofs_index_is_read_by_its_headings() {
    let (desk, index) = (desk(), "format-1/proof/index.csv");
    let search = "search --variant five.toml --agent random:book=format-1/proof";
    let expected = desk.json(search)["best_move"].clone();
    let reversed: Vec<String> =
        desk.read(index).lines().map(|row| row.rsplit(',').collect::<Vec<_>>().join(";")).collect();
    desk.write(index, reversed.join("\r\n"));
    assert!(expected.is_string() && desk.json(search)["best_move"] == expected);
    desk.write(index, desk.read(index).replace("offset", "place"));
    desk.refuses(search, "the column `offset` is missing");
}

#[test]
fn a_finished_proof_needs_no_index_and_is_not_called_proved_once_damaged() {
    let (desk, solve) = (desk(), format!("{SOLVE} --out format-1/proof"));
    std::fs::remove_file(desk.path("format-1/proof/index.csv")).unwrap();
    assert_eq!(desk.json(&solve)["winner"], "defenders");
    let file = "format-1/proof/proof.txt.gz";
    let whole = std::fs::read(desk.path(file)).unwrap();
    let mut altered = whole.clone();
    altered[whole.len() / 2] ^= 1;
    for damaged in [&altered[..], &whole[..whole.len() - 3], &[]] {
        desk.write(file, damaged);
        desk.refuses(&solve, "remove it to prove the win again");
    }
    std::fs::remove_file(desk.path(file)).unwrap();
    assert_eq!(desk.json(&solve)["winner"], "defenders");
}

#[cfg(unix)]
#[test]
fn a_proof_is_carried_on_after_a_kill_and_by_shards() {
    let desk = desk();
    let hard = "solve --variant brandubh --moves d2-c2 --nodes 20000 --threads 2 --out hard";
    let mut running = desk.command(hard).stderr(Stdio::null()).spawn().unwrap();
    wait_until("some work", || std::fs::metadata(desk.path("hard/work/main.jsonl")).is_ok_and(|file| file.len() > 0));
    desk.refuses(hard, "another");
    running.kill().unwrap();
    running.wait().unwrap();
    let before = desk.read("hard/work/main.jsonl");
    desk.write("hard/work/main.jsonl", format!("{before}{{\"posi"));
    let standing = desk.json(&format!("{hard} --seconds 0.2"));
    assert!(standing["winner"].is_null() && standing["open_positions"] != 0);
    assert!(desk.read("hard/work/main.jsonl").starts_with(&before[..before.rfind('\n').unwrap()]));
    desk.refuses("solve --variant brandubh --out hard", "the defenders win brandubh after d2-c2");

    let half = format!("{SOLVE} --nodes 50000 --out format-1/half-proof");
    for shard in ["0/2", "1/2"] {
        assert!(desk.json(&format!("{half} --shard {shard}"))["winner"].is_null());
    }
    // A damaged part is proved again.
    let mut pack = std::fs::read(desk.path("format-1/half-proof/work/shard-0.gz")).unwrap();
    pack[20] ^= 1;
    desk.write("format-1/half-proof/work/shard-0.gz", pack);
    let finished = desk.json(&half);
    assert_eq!(finished["positions"], desk.json("solve --check format-1/half-proof")["positions"]);
    let line: Vec<&str> = finished["line"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect();
    assert_eq!(desk.json(&format!("show --variant five.toml --moves '{}'", line.join(" ")))["winner"], "defenders");
}

#[test]
fn the_losers_win_is_given_up_and_a_past_that_matters_is_refused() {
    let desk = desk();
    let won = "solve --variant brandubh --position /7/7/2K4/7/5t1/5t1/7/ --side defenders";
    let standing = desk.json(&format!("{won} --winner attackers --nodes 1000 --out wrong"));
    assert!(standing["winner"].is_null() && standing["is_stuck"] == true);
    assert_eq!(desk.json(&format!("{won} --winner attackers --learn wrong.net --seconds 0.1"))["is_hopeful"], false);
    assert_eq!(desk.json(&format!("{SOLVE} --max-plies 6 --nodes 1000 --out short"))["is_stuck"], true);
    assert_eq!(desk.json(&format!("{SOLVE} --set quiet_limit=3 --nodes 1000 --estimate 5"))["unproved_samples"], 5);
    desk.refuses("solve --variant brandubh --moves 'd2-c2 d5-c5 c2-d2 c5-d5 d2-c2' --out past", "one more repetition");
    assert!(!desk.path("past").exists());
}

#[test]
fn an_estimate_is_near_the_size_of_the_proof() {
    let desk = desk();
    let size =
        |flags: &str| desk.json(&format!("{SOLVE} --nodes 100000 --threads 1 {flags}"))["positions"].as_f64().unwrap();
    let ratio = size("--estimate 60") / size("--out proof");
    assert!((0.25..4.0).contains(&ratio), "{ratio}");
}

#[test]
fn an_estimate_is_the_same_on_any_number_of_threads() {
    let desk = Desk::new();
    desk.write("five.toml", include_str!("../../../../data/variants/five.toml"));
    let estimate = |threads| {
        desk.json(&format!("solve --variant five.toml --estimate 8 --nodes 2000 --megabytes 4 --threads {threads}"))
    };
    let alone = estimate(1);
    assert!(alone["positions"].is_number(), "{alone}");
    assert_eq!(alone, estimate(3));
}
