//! The board's server. The page has tests of its own, in `apps/board/tests`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::Desk;

#[test]
fn a_saved_game_keeps_its_rules_players_and_resignation_and_a_side_line_does_not() {
    let desk = Desk::new();
    desk.write("games", "attackers,defenders,moves,result\nAl,Bob,d2-c2 e4-e2,White resigns\n");
    desk.run("import games --variant brandubh --out run");
    let mut server = desk.command("serve --run run --port 0 --json").stdout(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(server.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let host = line.split('/').nth(2).unwrap();
    let answers = ["e4-e2", "e4-e3"].map(|reply| {
        let body = json!({ "variant": "brandubh", "moves": ["d2-c2", reply], "run_game": 0 }).to_string();
        let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), String::new());
        let headers = format!("Host: {host}\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        write!(stream, "POST /api/otg HTTP/1.0\r\n{headers}\r\n\r\n{body}").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    });
    server.kill().unwrap();
    server.wait().unwrap();
    for (name, answer) in ["same", "other"].iter().zip(answers) {
        let saved: Value = serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap();
        desk.write("game.otg", saved["text"].as_str().unwrap());
        assert_eq!(desk.json(&format!("import game.otg --out {name}"))["variant"], "brandubh");
    }
    assert_eq!(desk.read("same/games.csv"), desk.read("run/games.csv"));
    assert_eq!(desk.table("other/games.csv")[0]["winner"], "unfinished");
}
