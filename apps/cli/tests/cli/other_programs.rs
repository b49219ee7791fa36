use std::io::Write;
use std::process::{Command, Stdio};

use crate::support::{Desk, tafl, wait_until};

const BRANDUB: &str = "dim:7 name:Brandub surf:n ks:w cenh: cenhe: start:/3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/";

/// A program that starts a child of its own, greets in both protocols, and then does `deed` when
/// asked for a move.
fn rogue(desk: &Desk, deed: &str) {
    let script = format!(
        "sleep 600 >/dev/null & echo $$ $! >> pids\necho hello\nwhile read command rest; do case $command in\nisready) echo readyok;;\ngo|play) {deed};;\nesac; done\n"
    );
    desk.write("rogue.sh", script);
}

fn wait_for_all_to_die(desk: &Desk) {
    for pid in desk.read("pids").split_whitespace() {
        let state = || Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        wait_until("the end of a child", || matches!(state().trim_ascii().first(), None | Some(b'Z')));
    }
}

#[test]
fn a_program_that_misbehaves_forfeits_each_game_and_leaves_no_process() {
    for (deed, grace, cause) in [
        ("sleep 600", 300, "hung"),
        ("exit 3", 30_000, "died"),
        ("yes", 30_000, "flooded"),
        ("cat /dev/zero", 30_000, "flooded"),
        ("echo bestmove a1a2; echo move a1-a2", 30_000, "a1-a2 is illegal"),
        ("echo bestmove pass; echo move pass", 30_000, "not a move"),
    ] {
        for protocol in ["uci", "otep"] {
            let desk = Desk::new();
            rogue(&desk, deed);
            let result = desk.json(&format!(
                "match '{protocol}:cmd=sh rogue.sh,ms=1,grace={grace}' random --variant fetlar --games 4 --out run"
            ));
            assert_eq!((result["score"].as_f64(), result["forfeits"][0].as_u64()), (Some(0.0), Some(4)));
            for game in desk.table("run/games.csv") {
                assert!(game["reason"] == "forfeit" && game["note"].contains(cause), "{game:?}");
            }
            assert_eq!(desk.json("analyze run --out tables")["win_rates"][0]["forfeits"], 2);
            wait_for_all_to_die(&desk);
        }
    }
}

#[test]
fn no_program_outlives_a_match_that_is_killed() {
    let desk = Desk::new();
    rogue(&desk, "touch asked; sleep 600");
    let mut child =
        desk.command("match 'uci:cmd=sh rogue.sh,ms=60000' random --variant copenhagen --threads 1").spawn().unwrap();
    wait_until("a request for a move", || desk.path("asked").exists());
    child.kill().unwrap();
    child.wait().unwrap();
    wait_for_all_to_die(&desk);
}

#[test]
fn a_program_that_is_missing_or_cannot_be_told_the_rules_is_refused() {
    Desk::new().refuses("match uci:cmd=no-such-program random", "no-such-program");
    Desk::new().refuses("match otep:cmd=sh random --variant fidchell", "self_capture");
}

#[test]
fn our_engine_plays_whole_games_under_our_host() {
    let agent = format!("otep:cmd={} engine --agent heuristic:depth=3,ms=5000", tafl().display());
    let result =
        Desk::new().json(&format!("match '{agent}' random --variant '{BRANDUB}' --games 10 --opening-plies 1-5"));
    assert!(result["forfeits"] == serde_json::json!([0, 0]) && result["score"].as_f64().unwrap() >= 0.9, "{result}");
}

fn replies_of(engine: &str, commands: &str) -> String {
    let desk = Desk::new();
    let mut child = desk.command(engine).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(commands.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

fn converse(commands: &str) -> Vec<String> {
    let replies = replies_of("engine --agent heuristic:depth=2", commands);
    replies.lines().filter(|line| !line.starts_with("status")).map(str::to_owned).collect()
}

#[test]
fn the_engine_plays_other_rules_with_the_nearest_network_and_names_it() {
    let five = "dim:5 esc:e cor: start:/2t2/2T2/tTKTt/2T2/2t2/";
    for (engine, rules, player) in [
        ("engine", BRANDUB, "by brandubh"),
        ("engine --agent neural:depth=2", BRANDUB, "by brandubh"),
        ("engine", five, "'s network"),
        ("engine --agent heuristic:depth=2", BRANDUB, "by heuristic"),
    ] {
        let replies = replies_of(engine, &format!("rules {rules}\nclock 1300 1300 0 0 0\nplay attackers\n"));
        assert!(replies.contains(player) && replies.contains("\nmove "), "{replies}");
    }
}

#[test]
fn the_engine_analyses_the_position_that_it_is_given() {
    let replies =
        converse(&format!("rules {BRANDUB}\r\nposition /2tK3/7/7/t6/7/7/7/\nside defenders\nnonsense\nanalyze 1 5\n"));
    assert_eq!(replies, ["hello", "analysis 1 d1-g1 -100.0"]);
}

#[test]
fn the_engine_tries_another_move_when_one_is_refused() {
    let start = BRANDUB.rsplit(':').next().unwrap().replacen("/3t3/3t3/", "/3t3/2t4/", 1);
    let turn = format!("opponent-move d2-c2 {start}\nplay defenders\n");
    let replies = converse(&format!("rules {BRANDUB}\n{turn}error 2\n{turn}"));
    assert!(
        replies[1].starts_with("move ") && replies[2].starts_with("move ") && replies[1] != replies[2],
        "{replies:?}"
    );
}

#[test]
fn the_engine_refuses_rules_that_it_cannot_read() {
    let replies = converse(&format!("rules {}\nplay attackers\n", BRANDUB.replace("surf:n", "ber:x")));
    assert!(
        replies[1].starts_with("error 0") && replies[2].starts_with("error -1") && replies[2].contains("`ber:x`"),
        "{replies:?}"
    );
}

#[test]
fn the_engine_goes_on_with_its_berserker_though_the_hosts_board_does_not_mark_him() {
    let rules = "dim:7 ks:w atkf:n ber:m spd:1 start:/1t5/1T5/2tT3/7/5K1/7/1t3t1/";
    let told = "opponent-move b2-b3 /1t5/7/1T1T3/7/5K1/7/1t3t1/\nside defenders\nplay defenders";
    let replies = converse(&format!("rules {rules}\n{told}\n"));
    assert!(replies[1].starts_with("move b3-"), "{replies:?}");
}

#[test]
fn an_export_fails_with_its_agent_and_gives_its_last_words() {
    let desk = Desk::new();
    desk.run("selfplay --variant fetlar --attackers random --defenders random --games 1 --max-plies 12 --out run");
    rogue(&desk, "echo out of memory >&2; exit 3");
    let cause = "died before its move; its standard error ended: out of memory";
    crate::support::fails(desk.command("export run --agent 'otep:cmd=sh rogue.sh' --out dead"), 1, cause);
    assert!(!desk.path("dead/positions.csv").exists());
    desk.run(&format!(
        "export run --agent 'otep:cmd={} engine --agent heuristic:depth=1,ms=5000' --out alive",
        tafl().display()
    ));
    assert_eq!(desk.table("alive/positions.csv").iter().filter(|row| !row["best_move"].is_empty()).count(), 12);
}

#[test]
fn a_program_is_told_who_won() {
    let desk = Desk::new();
    desk.write("spy.sh", format!("tee told | '{}' engine --agent heuristic:depth=3", tafl().display()));
    desk.run(&format!(
        "match 'otep:cmd=sh spy.sh,ms=5000' random --variant '{BRANDUB}' --games 2 --threads 1 --out run"
    ));
    let code = |game: &crate::support::Row| {
        ["unfinished", "draw", "attackers", "defenders"].iter().position(|winner| **winner == game["winner"])
    };
    let expected: Vec<_> =
        desk.table("run/games.csv").iter().map(|game| format!("finish {}", code(game).unwrap())).collect();
    assert_eq!(desk.read("told").lines().filter(|line| line.starts_with("finish")).collect::<Vec<_>>(), expected);
}

#[test]
fn a_match_that_play_did_not_decide_says_so_first_and_has_no_rating() {
    let desk = Desk::new();
    rogue(&desk, "exit 3");
    let line = "match random 'otep:cmd=sh rogue.sh' --variant fetlar --games 2";
    let text = desk.run(line);
    assert!(
        text.starts_with("No rating") && text.contains("2 of 2 games were forfeits") && !text.contains('%'),
        "{text}"
    );
    assert!(desk.json(line)["elo"].is_null());

    let engine = format!("otep:cmd={} engine --agent heuristic:depth=1,ms=5000", tafl().display());
    let result =
        desk.json(&format!("match '{engine}' random --variant fetlar --set quiet_limit=2 --opening-plies 0 --games 2"));
    assert!(result["elo"].is_null() && result["unrated"].as_str().unwrap().contains("could not tell"), "{result}");
}
