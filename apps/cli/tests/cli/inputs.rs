//! Game files as other programs, sites and spreadsheets write them.

use std::path::Path;

use crate::support::{Desk, Row};

const IMPORT: &str = "import games --variant brandubh --out run";
const RULES: &str = "[rules:dim:7 start:/3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/]";

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs").join(name)).unwrap()
}

/// These columns of each imported game.
fn cells(desk: &Desk, columns: &[&str]) -> String {
    let game = |game: &Row| columns.iter().map(|&column| game[column].as_str()).collect::<Vec<_>>().join("/");
    desk.table("run/games.csv").iter().map(game).collect::<Vec<_>>().join(" ")
}

fn results(desk: &Desk) -> String {
    cells(desk, &["winner", "reason", "plies"])
}

fn desk_with(contents: impl AsRef<[u8]>) -> Desk {
    let desk = Desk::new();
    desk.write("games", contents);
    desk
}

#[test]
fn each_sample_gives_its_games_or_is_refused_for_its_cause() {
    let desk = desk_with(sample("expected.csv"));
    let rows = desk.table("games");
    assert_eq!(rows.len(), 21);
    for row in rows {
        let desk = desk_with(sample(&row["file"]));
        let variant = if row["variant"].is_empty() { String::new() } else { format!("--variant {}", row["variant"]) };
        let line = format!("import games {variant} --out run");
        if ["quote", "utf-8", "json"].contains(&row["or_refusal_naming"].as_str()) {
            desk.refuses(&line, &row["or_refusal_naming"]);
            continue;
        }
        desk.run(&line);
        assert_eq!(results(&desk), row["games"], "{row:?}");
        assert!(row["players"].is_empty() || cells(&desk, &["attackers", "defenders"]) == row["players"], "{row:?}");
    }
}

#[test]
fn files_of_the_same_kinds_give_their_games() {
    for (text, expected) in [
        ("1. d2-c2 e4-e2\n2. d6-c6\nWhite\nresigns", "attackers/resigned/3"),
        ("d2 – c2 e4-e2 Black lost on time.", "defenders/timeout/2"),
        ("Game 1\nd2-c2\ne4-e2\nGame 2\nd2-b2\nresigned", "unfinished//2 attackers/resigned/1"),
        ("d2-c2 e4-e2,white,resigned", "defenders/resigned/2"),
        ("Turn,Black,White\n1,d2-c2,e4-e2\n2,d6-c6,", "unfinished//3"),
        ("Moves,Game,Won by,Black,White\n2,d2-c2 e4-e2,Bob,Al,Bob", "defenders/resigned/2"),
        ("Loser;How;Move list\nwhite;on time;d2-c2", "attackers/timeout/1"),
        ("Black,White,Moves,Winner\nAl,Bob,d2-c2 e4-e2,Al (resign)", "attackers/resigned/2"),
        ("Winner,Moves,Plies\nBlack,d2-c2,1\nSummary,,\nBlack,,1\nWhite,,0", "attackers/resigned/1"),
        ("[Attackers \"Al\"]\n1. d2-c2 {Al resigns. Good game}", "defenders/resigned/1"),
        ("moves,winner\nd2-c2,black\nwinner,moves\nwhite,d2-b2", "attackers/resigned/1 defenders/resigned/1"),
        ("moves,result\n\"d2-c2,\ne4-e2\",draw\nTotal,1", "draw/agreed/2"),
        (
            "[Attackers \"A\"]\n[Result \"1-0\"]\n\n1. d2-c2 {a\n(b} (1. d2-b2 (1. b4-b3)) 1... e4-e2 $1 ; c\n2. d6-c6 {White lost on time} 1-0",
            "attackers/timeout/3",
        ),
        ("[Event \"a\"]\n[Result \"1/2-1/2\"]\n[Event \"b\"]\n1. d2-c2 *", "draw/agreed/0 unfinished//1"),
        ("[Termination \"defenders_win_time\"]\n[Result \"0-1\"]\n1. d2-c2 0-1", "defenders/timeout/1"),
        (&format!("[result:1]\n{RULES}\n[result:-1]\n{RULES}\n1. d2-c2"), "attackers/resigned/0 defenders/resigned/1"),
        (&format!("{RULES}\n1. d2-c2 [a :[ ] e4-e2 [b [c] d [e]\nf]\n2. d6-c6"), "unfinished//3"),
    ] {
        let desk = desk_with(text);
        desk.run(IMPORT);
        assert_eq!(results(&desk), expected, "{text}");
    }
}

#[test]
fn what_is_unclear_is_refused_by_its_line_with_a_way_out() {
    for (text, cause) in [
        ("d2-c2 e4-e2 White timeout", "games:1: `White timeout` is ambiguous"),
        ("d2-c2\nWhite resgins", "games:2: `White resgins` is not a result"),
        ("1. d2-c2 e4-e2 3. d6-c6", "move number 3 follows 1"),
        ("moves,winner\nd2-c2,A", "games:2: `A` is not a result"),
        ("d2-c2 e4-e2 1", "games:1: `1` is not a result"),
        ("White won\nd2-c2\nBlack won\nd2-b2", "line 1 has a result before any game"),
        ("Result,Moves,,\nBlack,d2-c2,e4-e2,d6-c6", "games:2: its cells do not line up"),
        ("Game,Ply,Move\n1,1,d2-c2\n1,2,e4-e2", "a row for each move"),
        ("Angreifer;Züge;Sieger\nAl;d2-c2;Al", "its headings are not known"),
        ("moves,Sieger\nd2-c2,white", "--column winner=2"),
        ("moves,black,attacker\nd2-c2,Al,Bob", "--column attackers=NUMBER"),
        ("attackers,defenders,moves\nAl, Jr,Bob,d2-c2\nAl,Bob,d2-c2", "games:2: its cells do not line up"),
        ("moves,winner,note\nd2-c2,black,\"a\nd2-b2,white,b", "games:2: a quote is left open"),
        ("moves,winner,note\nd2-c2,black,\"a\nd2-b2,white,\"b\"\n", "games:2: a quote is left open"),
        ("[White \"A\"]\n[Black \"B\"]\n1. d2-c2 1-0", "--one-zero"),
        ("[Event \"a\"]\n1. d2-c2x1", "games:2: ply 1: `d2-c2x1` has the wrong captures"),
        ("[Event \"a\"]\n1. d2-c2 {oh\n[Event \"b\"]\n1. d2-c2", "games:2: a comment or a variation is never closed"),
        ("[Attackers \"A\"]\n[Result \"1-0\"]\n1. d2-c2 0-1", "a second, different result"),
    ] {
        desk_with(text).refuses(IMPORT, cause);
    }
}

#[test]
fn flags_settle_what_a_file_leaves_unclear() {
    let desk = desk_with("Züge;Angreifer;Ergebnis\nd2-c2;Al;0-1\n");
    desk.refuses(&format!("{IMPORT} --column winner=Sieger"), "--column winner=Sieger: there is no such column");
    desk.run(&format!(
        "{IMPORT} --column moves=züge --column attackers=2 --column result=Ergebnis --one-zero defenders"
    ));
    assert_eq!(cells(&desk, &["attackers", "winner"]), "Al/attackers");

    let desk = desk_with("[Sieger \"white\"]\n1. d2-c2");
    desk.run(&format!("{IMPORT} --column winner=Sieger"));
    assert_eq!(results(&desk), "defenders/resigned/1");
    desk_with("moves,id\nd2-c2,1").refuses(&format!("{IMPORT} --column winner=moves"), "the column of the moves");
}

#[test]
fn whatever_is_left_out_is_named() {
    let desk = desk_with("Spring\nmoves,winner,Venue,reason,elo_a\nd2-c2,black,Hall,fire alarm,5k\nTotal,1\n");
    let warnings = desk.json(IMPORT)["warnings"].to_string();
    for left_out in ["games:1: `Spring`", "`Venue`", "games:3: the ending `fire alarm`", "`5k`", "games:4: `Total 1`"] {
        assert!(warnings.contains(left_out), "{left_out}: {warnings}");
    }
}

#[test]
fn a_result_that_is_not_taken_and_a_folders_other_files_are_named() {
    let desk = Desk::new();
    std::fs::create_dir_all(desk.path("games/older")).unwrap();
    desk.write("games/a.pgn", "[Ergebnis \"0-1\"]\n1. d2-c2 {Black wins}");
    let warnings = desk.json(IMPORT)["warnings"].to_string();
    for left_out in ["`0-1` is not taken", "`Black wins` is not taken", "(1, such as `older`)"] {
        assert!(warnings.contains(left_out), "{left_out}: {warnings}");
    }
}

#[test]
fn text_in_another_encoding_is_refused_until_that_is_named() {
    let desk = desk_with(sample("cp1252.csv"));
    desk.refuses(IMPORT, "games:2: this line is not valid UTF-8");
    desk.run(&format!("{IMPORT} --encoding windows-1252"));
    assert_eq!(cells(&desk, &["attackers"]), "Jörg Jürg");

    let half_a_letter = "\u{feff}[Event \"a\"]\n[Site \"".encode_utf16().chain([0xd800]).chain("\"]\n".encode_utf16());
    desk_with(half_a_letter.flat_map(u16::to_le_bytes).collect::<Vec<u8>>()).refuses(IMPORT, "games:2: this line");
    desk_with([RULES.as_bytes(), b"\n[attackers:J\xf6rg]\n"].concat()).refuses(IMPORT, "games:2: this line");
}

#[test]
fn a_bologna_log_gives_its_rules_and_day_and_an_illegal_move_forfeits() {
    let log = String::from_utf8(sample("ashton-log.txt")).unwrap();
    let desk = desk_with(log.repeat(2));
    assert_eq!(desk.json("import games --out run")["variant"], "ashton");
    assert_eq!(cells(&desk, &["defenders", "date"]), "Alpha/2024-01-02 Alpha/2024-01-02");

    let (opening, _) = log.split_once("FINE: Turn: B Pawn from d9").unwrap();
    let desk = desk_with(format!("{opening}FINE: Turn: B Pawn from d9 to c8\nWARNING: Mossa in diagonale\n"));
    desk.run("import games --out run");
    assert_eq!(results(&desk), "defenders/forfeit/3");
    desk_with(opening.replace("BWOOKOOOB", "BWOOKOOOO")).refuses("import games --out run", "its last board");
}

#[test]
fn dates_and_ratings_are_kept_and_carried_on_with() {
    let table = "Date,WhiteElo,Black rating,moves,winner\n2026.1.31,\"1,900\",1850.5,d2-c2,white\n\
                 01/02/2026,1400,2000?,d2-b2,black\n,,,d2-a2,draw\n";
    let desk = desk_with(table);
    desk.run(IMPORT);
    assert_eq!(
        cells(&desk, &["date", "attackers_rating", "defenders_rating"]),
        "2026-01-31/1850.5/1900 01/02/2026/2000/1400 //"
    );
    let whole = desk.read("run/games.csv");
    desk.write("run/games.csv", &whole[..whole.find("1400").unwrap() + 2]);
    desk.run(IMPORT);
    assert_eq!(desk.read("run/games.csv"), whole);
    desk.write("games", table.replace("1400", "1401"));
    desk.refuses(IMPORT, "different dates or ratings");
}

#[test]
fn games_are_split_by_the_weaker_players_rating() {
    let desk = desk_with("elo_a,elo_d,moves,winner\n1800,1900,d2-c2,white\n2000,1400,d2-b2,black\n,1700,d2-a2,draw\n");
    desk.run(IMPORT);
    desk.run("analyze run --by-rating 1800,1500 --out tables");
    let band = |row: &Row| format!("{}: {}", row["ratings"], row["defender_score"]);
    let bands: Vec<_> = desk.table("tables/by_rating.csv").iter().map(band).collect();
    assert_eq!(bands, ["unrated: 0.5", "under 1500: 0.0", "1800 and over: 1.0"]);
}
