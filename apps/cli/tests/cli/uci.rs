//! The `uci` protocol, from both ends.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use crate::support::{Desk, tafl};

struct Engine {
    child: Child,
    output: BufReader<ChildStdout>,
    _desk: Desk,
}

impl Engine {
    fn new(flags: &str) -> Engine {
        let desk = Desk::new();
        let mut command = desk.command(&format!("engine --protocol uci {flags}"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Engine { output: BufReader::new(child.stdout.take().unwrap()), child, _desk: desk }
    }

    /// Its lines up to the first that starts with `last`.
    fn ask(&mut self, commands: &str, last: &str) -> Vec<String> {
        writeln!(self.child.stdin.as_ref().unwrap(), "{commands}").unwrap();
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(last)) {
            lines.push((&mut self.output).lines().next().expect("the engine has left").unwrap());
        }
        lines
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn a_program_is_told_rules_that_have_no_opentafl_string() {
    let agent = format!("uci:cmd={} engine --protocol uci --agent heuristic:depth=3", tafl().display());
    for variant in ["brandubh", "ashton", "fidchell --set king.armed=no --set quiet_limit=60"] {
        let result = Desk::new().json(&format!("match '{agent}' random --variant {variant} --games 4"));
        assert!(result["unrated"].is_null() && result["score"].as_f64().unwrap() > 0.7, "{result}");
    }
}

#[test]
fn a_program_that_refuses_the_rules_plays_no_game_and_one_that_cannot_hear_them_is_warned_of() {
    let desk = Desk::new();
    let script = |option| {
        format!(
            "while read command rest; do case $command in\nuci) echo uciok; echo option name {option};;\nisready) echo readyok;;\nsetoption) echo error too small a board;;\ngo) echo bestmove d2c2;;\nesac; done\n"
        )
    };
    desk.write("picky.sh", script("Rules"));
    desk.refuses("match 'uci:cmd=sh picky.sh' random --variant brandubh", "refuses the rules: too small a board");
    desk.write("deaf.sh", script("Hash"));
    let output = desk.command("search --agent 'uci:cmd=sh deaf.sh' --variant brandubh").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("take brandubh for copenhagen"));
}

#[test]
fn a_program_is_told_a_position_that_is_not_the_start() {
    let agent = format!("uci:cmd={} engine --protocol uci --agent heuristic:depth=2", tafl().display());
    let position = "--variant brandubh --position /2tK3/7/7/t6/7/7/7/ --side defenders";
    assert_eq!(Desk::new().json(&format!("search --agent '{agent}' {position}"))["best_move"], "d1-g1");
}

#[test]
fn endless_analysis_reports_as_it_goes_and_moves_only_when_stopped() {
    let mut engine = Engine::new("--agent heuristic:depth=1");
    let lines = engine.ask("setoption name MultiPV value 2\nposition startpos moves d1d3\ngo infinite", "info depth 9");
    assert!(lines.iter().all(|line| line.starts_with("info depth") && line.contains(" score cp ")), "{lines:?}");
    let lines = engine.ask("isready", "readyok");
    assert!(lines.iter().all(|line| !line.starts_with("bestmove")));
    let lines = engine.ask("stop", "bestmove");
    let [.., first, second, best] = &lines[..] else { panic!("{lines:?}") };
    assert!(first.contains("multipv 1") && second.contains("multipv 2"));
    assert!(first.contains(&best.replace("bestmove", "pv")));

    let won = "setoption name Rules value brandubh\nposition fen 7/7/7/a6/7/7/2ak3 d\ngo infinite";
    assert!(engine.ask(won, "info").last().unwrap().contains("score mate 1 winrate 100.0%"));
    assert!(engine.ask("isready", "readyok").iter().all(|line| !line.starts_with("bestmove")));
    assert_eq!(engine.ask("stop", "bestmove").last().unwrap(), "bestmove d1g1");
}

#[test]
fn each_limit_ends_a_search() {
    let mut engine = Engine::new("");
    assert!(engine.ask("go depth 3", "bestmove").iter().any(|line| line.starts_with("info depth 3 ")));
    assert!(engine.ask("go nodes 5000", "bestmove").iter().any(|line| line.contains(" nodes 500")));
    for limit in ["movetime 5", "atime 60 dtime 4000000000 ainc 1 dinc 4000000000"] {
        assert_ne!(engine.ask(&format!("go {limit}"), "bestmove").last().unwrap(), "bestmove (none)");
    }
}

#[test]
fn after_a_bad_command_the_engine_says_why_and_searches_no_other_position() {
    let mut engine = Engine::new("--agent heuristic:depth=1");
    for (commands, cause) in [
        ("position startpos moves d1d3 a1a2\ngo", "a1-a2 is illegal"),
        ("position somewhere\ngo", "startpos"),
        ("position startpos\ngo soon", "`soon` is not infinite"),
        ("setoption name Rules value {\"king\":{\"taken\":2}}\nposition startpos\ngo", "king.taken"),
    ] {
        let lines = engine.ask(commands, "bestmove");
        assert!(lines[0].starts_with("error ") && lines[0].contains(cause), "{lines:?}");
        assert_eq!(lines.last().unwrap(), "bestmove (none)");
    }
    assert_ne!(engine.ask("setoption name Rules value tablut\ngo", "bestmove").last().unwrap(), "bestmove (none)");
}

#[test]
fn the_engine_plays_from_its_agents_book() {
    let lines =
        Engine::new("--agent heuristic:book=brandubh").ask("setoption name Rules value brandubh\ngo", "bestmove");
    assert!(lines.len() == 1 && lines[0] != "bestmove (none)", "{lines:?}");
}

#[test]
fn rules_as_json_are_the_rules_that_they_were_written_from() {
    let desk = Desk::new();
    for preset in desk.json("variants")["variants"].as_array().unwrap() {
        let rules = desk.json(&format!("variants {}", preset["name"]));
        assert_eq!(desk.json(&format!("variants '{rules}'")), rules);
    }
}

#[test]
fn a_comma_in_a_commands_quotes_starts_no_option() {
    let program = crate::support::tafl();
    let agent =
        format!("uci:cmd={} engine --protocol uci --agent 'heuristic:depth=1,noise=0.1',ms=1000", program.display());
    let result = Desk::new().json(&format!("match random \"{agent}\" --variant brandubh --games 2"));
    assert_eq!(result["forfeits"], serde_json::json!([0, 0]));
    Desk::new().refuses("engine --protocol uci --agent random", "heuristic or neural");
}
