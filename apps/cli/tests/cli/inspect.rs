use serde_json::json;

use crate::support::Desk;

#[test]
fn show_reports_the_last_moves_captures_and_the_result() {
    let desk = Desk::new();
    let shown = desk.json("show --variant brandubh --moves 'd2-c2 c4-c3 b4-c4xc3'");
    assert_eq!((&shown["captured"], &shown["side_to_move"]), (&json!(["c3"]), &json!("defenders")));
    assert_eq!((&shown["winner"], &shown["reason"]), (&json!("unfinished"), &json!(null)));
    let won = desk.json("show --variant brandubh --position /3K3/7/7/t6/7/7/7/ --side defenders --moves d1-a1");
    assert_eq!(
        (&won["winner"], &won["reason"], &won["legal_moves"]),
        (&json!("defenders"), &json!("escape"), &json!([]))
    );
}

#[test]
fn a_printed_preset_is_a_rules_file_for_the_same_game() {
    let desk = Desk::new();
    let presets = desk.json("variants")["variants"].as_array().unwrap().clone();
    assert_eq!(presets.len(), 18);
    for name in presets.iter().map(|preset| preset["name"].as_str().unwrap()) {
        desk.write("mine.toml", desk.run(&format!("variants {name}")));
        let mut rules = desk.json("variants mine.toml");
        assert_eq!(rules["name"], "mine");
        rules["name"] = json!(name);
        assert_eq!(rules, desk.json(&format!("variants {name}")));
    }
}

#[test]
fn a_rules_file_builds_on_another_and_reads_the_same_from_windows() {
    let desk = Desk::new();
    desk.write("slow.toml", "base = \"brandubh\"\nattackers.range = 1\n");
    let text = "\u{feff}base = \"slow.toml\"\r\n[king]\r\narmed = \"no\"\r\n";
    desk.write("utf8.toml", text);
    desk.write("utf16.toml", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    for variant in ["utf8.toml", "utf16.toml", "brandubh --set attackers.range=1"] {
        assert_eq!(desk.json(&format!("perft --depth 1 --variant {variant}"))["nodes"], 16);
    }
}

#[test]
fn wrong_input_exits_2_and_is_named() {
    let desk = Desk::new();
    desk.write("loop.toml", "base = \"loop.toml\"");
    desk.write("typo.toml", "base = \"tablut\"\nking.taken = 2");
    desk.write("curly.toml", "base = “tablut”");
    desk.write("notepad.toml.txt", "base = \"tablut\"");
    for (line, cause) in [
        ("show --variant copenhagn", "did you mean `copenhagen`"),
        ("show --variant missing.toml", "missing.toml"),
        ("show --variant loop.toml", "circle"),
        ("show --variant curly.toml", "curly.toml:1: the quotes in `base = “tablut”` are curly"),
        ("show --variant copenhagen.", "did you mean `copenhagen`"),
        ("show --variant notepad.toml", "did you mean `notepad.toml.txt`"),
        ("show --variant typo", "did you mean `typo.toml`"),
        ("show --variant typo.toml", "typo.toml:2: unknown key `king.taken`"),
        ("show --set shieldwal=true", "did you mean `shieldwall`"),
        ("show --set shieldwall", "key=value"),
        ("show --position /3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/", "--position: the position is 7x7"),
        ("show --moves 'd1-d3 d3-d4'", "--moves: ply 2: d3-d4 is illegal"),
        ("show --moves d1-d3xd4", "wrong captures"),
        ("show --side north", "--side"),
        ("search --agent neural:net=typo.toml", "typo.toml: it is not a tafl network"),
        ("search --agent neural --set king.range=2", "no network is built in"),
        ("selfplay --attackers heuristik --out run", "heuristik"),
        ("engine --agent neural:net=missing.net", "missing.net"),
        ("study --recipe typo.toml --out run", "typo.toml:1"),
        ("variants fidchell --opentafl", "self_capture"),
    ] {
        desk.refuses(line, cause);
    }
    assert!(!desk.path("run").exists());
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Desk::new().command("variants").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn search_gives_its_lines_from_the_defenders_side() {
    let desk = Desk::new();
    let found = desk.json(
        "search --variant brandubh --position /3K3/7/7/t6/7/6t/7/ --side attackers --agent heuristic:depth=3 --lines 2",
    );
    assert_eq!((&found["defender_score"], &found["line"][0]), (&json!(1.0), &found["best_move"]));
    assert_eq!(found["lines"].as_array().unwrap().len(), 2);
}

#[test]
fn search_names_the_network_or_else_the_heuristic() {
    let desk = Desk::new();
    let won = "search --variant brandubh --position /2tK3/7/7/t6/7/7/7/ --side defenders";
    assert!(desk.run(won).contains("neural:ms=1000"));
    assert_eq!(desk.json(&format!("{won} --set king.armed=no"))["agent"], "heuristic:ms=1000");
}

#[test]
fn brandubhs_forty_first_moves_are_listed_as_five() {
    let found = Desk::new().json("search --variant brandubh --agent neural:depth=2 --lines 40");
    let images = |line: &serde_json::Value| line["mirror_images"].as_array().unwrap().len();
    assert_eq!(Vec::from_iter(found["lines"].as_array().unwrap().iter().map(images)), [7; 5]);
}

#[test]
fn search_gives_the_same_keys_for_a_move_from_a_book() {
    let keys = |agent: &str| {
        let found = Desk::new().json(&format!("search --variant brandubh --agent {agent}"));
        found.as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!(keys("heuristic:depth=1,book=brandubh"), keys("heuristic:depth=1"));
}

#[test]
fn the_benchmarks_signature_is_the_same_every_time() {
    let signature = || Desk::new().json("bench --variant brandubh --repeat 1")["signature"].as_u64().unwrap();
    assert_eq!(signature(), signature());
}

#[test]
fn moves_and_rules_are_taken_as_people_paste_them() {
    let desk = Desk::new();
    assert_eq!(desk.json("show --moves '1. d1-d3 f4-c4 2.a8-c8'"), desk.json("show --moves 'd1-d3 f4-c4 a8-c8'"));
    let rules = "dim:7 start:/3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/";
    assert_eq!(desk.json(&format!("variants 'rules {rules}'")), desk.json(&format!("variants '{rules}'")));
    desk.write("mine.toml", "base = \"tablut\"\nking.armed = no\n");
    desk.refuses("show --variant mine.toml", "mine.toml:2: words need quotes in `king.armed = no`; write \"no\"");
}

#[test]
fn a_key_with_no_effect_or_an_unlikely_one_draws_a_warning() {
    let desk = Desk::new();
    let warnings = |variant: &str| {
        String::from_utf8(desk.command(&format!("show --variant {variant}")).output().unwrap().stderr).unwrap()
    };
    for (variant, warning) in [
        ("brandubh --set king.taken_by=4", "weaker beside the throne"),
        ("tablut --set corners.crossed_by=king", "`corners.crossed_by` has no effect"),
        ("tablut --set exit_fort=true", "`exit_fort` has no effect"),
        ("market --set throne.hostile_to=king", "there is no throne"),
        ("fetlar --set zones.camp.hostile_to=king", "the zone has no `squares`"),
    ] {
        assert!(warnings(variant).contains(warning), "{variant}");
    }
    for preset in tafl_presets::PRESETS {
        desk.write("mine.toml", desk.run(&format!("variants {}", preset.name)));
        assert_eq!(warnings(preset.name) + &warnings("mine.toml"), "", "{}", preset.name);
    }
    assert!(!desk.run("variants tablut").contains("corners.") && desk.run("variants fetlar").contains("corners."));
}
