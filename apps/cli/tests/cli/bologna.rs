//! The protocol of Bologna's competition, from both ends. The mocks share no code with the program.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;

use serde_json::{Value, json};
use tafl_engine::{Dice, Game, Piece, Rules, Side, Square, Winner};

use crate::support::{Desk, fails, tafl};

fn send(mut stream: &TcpStream, text: &str) {
    stream.write_all(&(text.len() as i32).to_be_bytes()).unwrap();
    stream.write_all(text.as_bytes()).unwrap();
}

fn receive(mut stream: &TcpStream) -> Value {
    let mut length = [0; 4];
    stream.read_exact(&mut length).unwrap();
    serde_json::from_reader(stream.take(u32::from_be_bytes(length).into())).unwrap()
}

/// As the referee's Gson writes it: `board[row][column]`, where a square's row is its digit less one.
fn state(game: &Game) -> Value {
    let mut board = vec![vec!["EMPTY"; 9]; 9];
    board[4][4] = "THRONE";
    for (square, piece) in game.position().pieces() {
        let name = square.to_string().into_bytes();
        board[usize::from(name[1] - b'1')][usize::from(name[0] - b'a')] = match piece {
            Piece::Attacker => "BLACK",
            Piece::Defender => "WHITE",
            Piece::King => "KING",
        };
    }
    let turn = match (game.ending().map(|ending| ending.winner), game.position().side_to_move()) {
        (Some(Winner::Attackers), _) => "BLACKWIN",
        (Some(Winner::Defenders), _) => "WHITEWIN",
        (Some(_), _) => "DRAW",
        (None, Side::Attackers) => "BLACK",
        (None, Side::Defenders) => "WHITE",
    };
    json!({ "board": board, "turn": turn })
}

fn listener() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

#[test]
fn the_engine_beats_a_random_player_under_a_mock_of_the_referee() {
    for (side, word, role) in [(Side::Defenders, "white", "WHITE"), (Side::Attackers, "attackers", "BLACK")] {
        let (desk, (listener, port)) = (Desk::new(), listener());
        let line = format!("engine --protocol bologna --side {word} --port {port} --agent neural:nodes=3000");
        let child = desk.command(&line).stdout(Stdio::piped()).spawn().unwrap();
        let (stream, _) = listener.accept().unwrap();
        assert_eq!(receive(&stream), "tafl");
        let (mut game, mut dice) = (Game::new(&Rules::preset("ashton").unwrap()), Dice::new(1));
        send(&stream, &state(&game).to_string());
        while let Some(mut mv) = game.random_move(&mut dice) {
            if game.position().side_to_move() == side {
                let action = receive(&stream);
                assert_eq!(action["turn"], role);
                let [from, to] = ["from", "to"].map(|key| action[key].as_str().unwrap().parse::<Square>().unwrap());
                mv = tafl_engine::Move::new(from, to).unwrap();
            }
            game.play(mv).unwrap();
            send(&stream, &state(&game).to_string());
        }
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stdout == format!("tafl won as the {side}.\n").as_bytes());
    }
}

#[test]
fn the_engine_says_what_is_wrong_with_a_referee() {
    let desk = Desk::new();
    for (bytes, cause) in
        [(&b""[..], "hung up"), (b"\0\0\0\x02{}", "not a state"), (b"HTTP/1.1 400 Bad Request", "a frame claims")]
    {
        let (listener, port) = listener();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let (mut stream, _) = listener.accept().unwrap();
                receive(&stream);
                stream.write_all(bytes).unwrap();
            });
            fails(desk.command(&format!("engine --protocol bologna --side BLACK --port {port}")), 1, cause);
        });
    }
    desk.refuses("engine --protocol bologna", "--side");
    desk.refuses("engine --port 5800", "for --protocol bologna");
}

#[test]
fn our_client_plays_many_games_at_once_under_our_referee() {
    let client = format!("{} engine --protocol bologna --side {{role}} --port {{port}}", tafl().display());
    let agent = format!("bologna:cmd={client} --agent neural:nodes=2000");
    let result = Desk::new().json(&format!("match '{agent}' random --variant ashton --games 8 --threads 4"));
    assert!(result["forfeits"] == json!([0, 0]) && result["score"] == 1.0, "{result}");
    Desk::new().refuses(&format!("match '{agent}' random --variant tablut"), "give --variant ashton");
}

/// A client that talks too much, sends a name that is not JSON, keeps what it is sent, and answers each turn with `deed`.
fn client(desk: &Desk, deed: &str) {
    let script = format!(
        r#"import json, os, socket, struct, sys, time
role, port = sys.argv[1], int(sys.argv[2])
print("chatter\n" * 100000)
link = socket.create_connection(("127.0.0.1", port))
def send(text): link.sendall(struct.pack(">i", len(text)) + text.encode())
send("Player1")
while header := link.recv(4, socket.MSG_WAITALL):
    text = link.recv(struct.unpack(">i", header)[0], socket.MSG_WAITALL).decode()
    with open(role, "a") as log: log.write(text + "\n")
    if json.loads(text)["turn"] == role: {deed}
"#
    );
    desk.write("client.py", script);
}

const CLIENT: &str = "bologna:cmd=python3 client.py {role} {port}";

#[test]
fn a_client_is_sent_what_the_competitions_referee_would_send() {
    let desk = Desk::new();
    client(&desk, r#"send('{"from": "D1", "to": "c1", "turn": "B"}')"#);
    desk.write("suite.txt", "e3-b3\n");
    desk.run(&format!(
        "selfplay --attackers '{CLIENT}' --defenders random --variant ashton --openings suite.txt --max-plies 3 --games 1 --out run"
    ));
    let mut game = Game::new(&Rules::preset("ashton").unwrap());
    let mut states = vec![state(&game)];
    for mv in desk.table("run/games.csv")[0]["moves"].split(' ') {
        game.play_written(mv).unwrap();
        states.push(state(&game));
    }
    states[3]["turn"] = json!("DRAW");
    assert_eq!(desk.read("BLACK").lines().collect::<Vec<_>>(), Vec::from_iter(states.iter().map(Value::to_string)));
}

#[test]
fn a_client_that_misbehaves_forfeits() {
    for (deed, grace, cause) in [
        ("time.sleep(600)", 1000, "hung"),
        ("sys.exit('out of ideas')", 30_000, "died before its move"),
        ("send('pass')", 30_000, "not JSON"),
        (r#"send('{"from": "a1", "to": "a2"}')"#, 30_000, "a1-a2 is illegal"),
        ("link.sendall(b'GET / HTTP')", 30_000, "a frame claims"),
        ("syntax error", 30_000, "died before it connected; its standard error ended"),
    ] {
        let desk = Desk::new();
        client(&desk, deed);
        desk.run(&format!("match '{CLIENT},ms=1,grace={grace}' random --variant ashton --games 2 --out run"));
        for game in desk.table("run/games.csv") {
            assert!(game["reason"] == "forfeit" && game["note"].contains(cause), "{game:?}");
        }
    }
}
