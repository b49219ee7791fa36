use crate::support::Desk;

const IMPORT: &str = "import --variant brandubh-walker";
/// An escape, a resignation after a capture, and a game in progress.
const LIST: &str = "d2-c2 d3-c3 c2-b2 d4-d3 b2-a2 d3-g3 a2-b2 g3-g1,0,0,White\n\
                    b4-b3 d5-b5 f4-f5 c4-c2 d6-d5 e4-e2xd2,0,1,Black\n\
                    d2-c2 e4-e2 d6-f6,0,0,Ongoing\n";
const RULES: &str = "[rules:dim:7 name:Small ks:w cenh: cenhe: start:/3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/]";

fn imported(desk: &Desk, contents: impl AsRef<[u8]>) -> String {
    desk.write("games", contents);
    let _ = std::fs::remove_dir_all(desk.path("run"));
    desk.run(&format!("{IMPORT} games --out run"));
    desk.read("run/games.csv")
}

fn results(desk: &Desk) -> Vec<String> {
    desk.table("run/games.csv")
        .iter()
        .map(|game| format!("{} {} {}", game["winner"], game["reason"], game["plies"]))
        .collect()
}

#[test]
fn a_resignation_is_a_result_and_a_game_in_progress_is_not() {
    let desk = Desk::new();
    imported(&desk, LIST.to_owned() + "d2-c2 timeout,0,0,Black\ntimeout,0,0,\nd2-c2,0,0,Draw\n");
    let expected = [
        "defenders escape 8",
        "attackers resigned 6",
        "unfinished  3",
        "attackers timeout 1",
        "unfinished  0",
        "draw agreed 1",
    ];
    assert_eq!(results(&desk), expected);
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let (desk, list) = (Desk::new(), LIST);
    let clean = imported(&desk, list);
    let utf16: Vec<u8> =
        format!("\u{feff}{}", list.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(imported(&desk, utf16), clean);
    for text in [
        format!("\u{feff}{}", list.replace('\n', "\r\n")),
        list.replace('\n', "\r").trim_end().to_owned(),
        list.replace(',', ";").replace('\n', "\n;;;\n\n"),
        format!("Games, as played, in spring\n\nMoves,Black,White,Result\n{list}"),
        format!("sep=;\nZüge;Schwarz;Weiß;Ergebnis\n{}", list.replace(',', ";")),
        list.to_uppercase(),
        list.replace('-', ""),
        list.replace("d4-d3", "Kd4-d3").replace("d3-g3", "Kd3-g3+").replace("g3-g1", "Kg3-g1--"),
        list.replace("d2-c2", "1. d2-c2").replace("c2-b2", "2.c2-b2").replace("b4-b3", "1) b4-b3"),
        list.replace("xd2,0,1", "xd2/d2,0.0,2E+00"),
        list.replace(",0,0,", " ").replace(",0,1,", " "),
        list.lines().zip(1..).map(|(row, index)| format!("{index},{row}\n")).collect(),
    ] {
        assert_eq!(imported(&desk, &text), clean, "{text}");
    }
}

#[test]
fn plain_moves_are_a_game_on_each_line_or_a_turn_on_each() {
    let desk = Desk::new();
    for (text, expected) in [
        ("d2-c2 e4-e2 d6-f6\nb4-b3 d5-b5", vec!["unfinished  3", "unfinished  2"]),
        ("d2-c2\ne4-e2\nd6-f6\nwhite", vec!["defenders resigned 3"]),
        ("1. d2-c2 e4-e2\n2. d6-f6 ---\n\n1. b4-b3 d5-b5", vec!["attackers resigned 3", "unfinished  2"]),
        ("1. b4-b3 d5-b5 2. f4-f5 c4-c2\n3. d6-d5 e4-e2", vec!["unfinished  6"]),
    ] {
        imported(&desk, text);
        assert_eq!(results(&desk), expected, "{text}");
    }
}

#[test]
fn a_bad_game_is_named_and_nothing_is_written_unless_it_is_skipped() {
    let desk = Desk::new();
    for (good, bad, cause) in [
        ("f4-f5", "f4-d4", "games:4: ply 3: f4-d4 is illegal"),
        ("b4-b3", "b4-c3", "games:4: ply 1: `b4-c3` is not a move"),
        ("xd2", "", "games:4: ply 6: `e4-e2` has the wrong captures"),
        ("0,1,", "1,1,", "games:4: the capture counts"),
        ("White", "Black", "games:1: the result is given as attackers, but the moves end in defenders"),
        ("Black", "Blak", "games:4: `Blak` is not a result"),
        ("Black", "1-0", "games:4: `1-0` is ambiguous"),
    ] {
        desk.write("games", LIST.replace(good, bad).replacen('\n', "\r\n\r\n\r\n", 1));
        desk.refuses(&format!("{IMPORT} games --out run"), cause);
        assert!(!desk.path("run").exists());
        let report = desk.json(&format!("{IMPORT} games --skip-bad --out run"));
        assert!(report["games"] == 2 && report["skipped"] == 1 && desk.table("run/games.csv").len() == 2);
        std::fs::remove_dir_all(desk.path("run")).unwrap();
    }
    desk.write("games", "nothing but words");
    desk.refuses(&format!("{IMPORT} games --out run"), "there is no game here");
}

#[test]
fn a_preset_that_fits_better_is_named() {
    let desk = Desk::new();
    desk.run("selfplay --variant market --attackers random --defenders random --games 200 --out played");
    desk.refuses("import played/games.csv --variant tablut --out run", "fit --variant market better");
    assert_eq!(desk.json("import played/games.csv --variant market --out run")["warnings"], serde_json::json!([]));
}

#[test]
fn a_game_past_a_repetition_keeps_its_moves_and_its_result() {
    let desk = Desk::new();
    imported(&desk, "d2-c2 d3-e3 c2-d2 e3-d3 ".repeat(4) + "b4-b3,0,0,White");
    assert_eq!(results(&desk), ["defenders resigned 17"]);
    assert_eq!(desk.json("analyze run --out tables")["win_rates"][0]["defender_wins"], 1);
    desk.run("export run --out export");
    assert_eq!(desk.table("export/positions.csv").iter().filter(|row| !row["value"].is_empty()).count(), 17);
    assert!(desk.read("export/game-000000.otg").contains("tfr:i"));
}

#[test]
fn an_otg_file_gives_its_rules_players_result_and_main_line() {
    let desk = Desk::new();
    let game =
        "1. d2-c2 d3-c3\n[See 1. b4-b3 [or not]|result: unclear]\n1b.1.1a. ..... e4-e2\n[|]\n\n2. c2-b2 Kd4-d3-\n";
    desk.write("a.otg", format!("[attackers:=1+1]\n[defenders:Åke, Jr]\n[result:1]\n{RULES}\n\n{game}"));
    assert_eq!(desk.json("import a.otg --out run")["variant"], "Small");
    assert_eq!(results(&desk), ["attackers resigned 4"]);
    desk.run("analyze run --out tables");
    for table in ["run/games.csv", "tables/win_rates.csv", "tables/openings.csv"] {
        let row = &desk.table(table)[0];
        assert_eq!([&row["attackers"], &row["defenders"]], ["'=1+1", "Åke, Jr"]);
    }

    desk.write("b.otg", desk.read("a.otg").replace("ks:w", "ks:s"));
    desk.refuses("import a.otg b.otg --out both", "b.otg:3: its rules differ");
    desk.write("b.otg", desk.read("a.otg").replace("c2-b2", "c2-c7"));
    desk.refuses("import b.otg --out bad", "b.otg:11: ply 3");
    desk.write("b.otg", desk.read("a.otg").repeat(2));
    assert_eq!(desk.json("import b.otg --out joined")["games"], 2);
    desk.write("b.otg", format!("{RULES}\n[position:/3t3/7/7/7/1K5/7/3t3/]\n1. d1-d2 Kb5-b7"));
    assert_eq!(desk.json("import b.otg --out puzzle")["unfinished"], 1);
}

#[test]
fn the_same_games_imported_twice_count_once_and_others_are_kept_out() {
    let desk = Desk::new();
    let clean = imported(&desk, LIST);
    desk.run(&format!("{IMPORT} games --out again"));
    assert_eq!(desk.json("analyze run again --out tables")["win_rates"][0]["games"], 3);
    desk.write("games", "d2-c2");
    desk.refuses(&format!("{IMPORT} games --out run"), "different imported games");
    assert_eq!(desk.read("run/games.csv"), clean);
}

#[test]
fn a_result_after_the_moves_never_goes_to_the_next_game() {
    let desk = Desk::new();
    let game =
        |result| format!("[rules:dim:7 start:/3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/]\n1. d2-c2 c4-c5\n[result:{result}]\n");
    desk.write("one.otg", game(1));
    assert_eq!(desk.json("import one.otg --out one")["attacker_wins"], 1);
    desk.write("two.otg", game(1) + &game(-1));
    desk.refuses("import two.otg --out two", "each result must stand before");
}
