use crate::support::Desk;

const PLAY: &str =
    "selfplay --variant fetlar --attackers heuristic:depth=2 --defenders heuristic:depth=1 --max-plies 90 --out run";
const EXPORT: &str = "export run --agent heuristic:depth=1";

fn play(desk: &Desk, run: &str) -> Vec<[String; 5]> {
    let columns = ["attackers", "defenders", "winner", "reason", "moves"];
    desk.table(&format!("{run}/games.csv")).iter().map(|game| columns.map(|name| game[name].clone())).collect()
}

#[test]
fn exported_games_import_as_they_were() {
    let desk = Desk::new();
    desk.run(&format!("{PLAY} --games 12"));
    desk.run("export run --only otg --out export");
    desk.run("import export --out back");
    assert_eq!((play(&desk, "back").len(), play(&desk, "back")), (12, play(&desk, "run")));
}

#[test]
fn each_row_describes_the_position_before_its_move() {
    let desk = Desk::new();
    desk.run(&format!("{PLAY} --games 12"));
    desk.run(&format!("{EXPORT} --out export"));
    let (games, rows) = (desk.table("run/games.csv"), desk.table("export/positions.csv"));
    assert_eq!(rows.len(), games.iter().map(|game| game["plies"].parse::<usize>().unwrap()).sum::<usize>());
    let game = games.iter().find(|game| game["reason"] == "escape").unwrap();
    let last = rows.iter().rfind(|row| row["game"] == game["game"]).unwrap();
    let (before, escape) = game["moves"].rsplit_once(' ').unwrap();
    let position = &last["position"];
    assert_eq!(desk.json(&format!("show --variant fetlar --moves '{before}'"))["position"], **position);
    assert_eq!([&last["side_to_move"], &last["winner"], &last["value"]], ["defenders", "defenders", "1.0000"]);
    assert!(escape.starts_with(&last["move"]) && escape.starts_with(&last["king"]) && last["open_corners"] != "0");
    assert_eq!(last["attackers_left"], position.matches('t').count().to_string());
    assert_eq!(last["defenders_left"], position.matches('T').count().to_string());
}

#[test]
fn an_export_grows_with_its_run_and_refuses_any_other() {
    let desk = Desk::new();
    for games in [3, 6] {
        desk.run(&format!("{PLAY} --games {games}"));
        desk.run(&format!("{EXPORT} --out grown"));
    }
    desk.run(&format!("{EXPORT} --threads 3 --out whole"));
    assert_eq!(desk.read("grown/positions.csv"), desk.read("whole/positions.csv"));
    desk.run(&format!("{PLAY}2 --seed 1 --games 6"));
    desk.refuses("export run2 --agent heuristic:depth=1 --out grown", "different games");
    desk.refuses("export run --out grown", "--agent");
}

#[test]
fn the_games_of_any_rules_come_back_with_those_rules() {
    let others = ["ashton --set 'throne.hostile_to=[]'", "copenhagen --set attackers.range=1 --set repetition.count=2"];
    for variant in tafl_presets::PRESETS.iter().map(|preset| preset.name).chain(others) {
        let desk = Desk::new();
        desk.run(&format!("selfplay --variant {variant} --attackers random --defenders random --games 4 --out run"));
        desk.run("export run --only otg --out export");
        desk.run("import export --out back");
        assert_eq!(play(&desk, "back"), play(&desk, "run"));
        let rules = |run: &str| desk.read(&format!("{run}/run.toml")).split_once("[rules]").unwrap().1.to_owned();
        assert_eq!(rules("back"), rules("run"));
    }
}

#[test]
fn a_repetition_a_date_a_rating_and_any_name_come_back() {
    let desk = Desk::new();
    let twice = "d1-d2 f4-e4 d2-d1 e4-f4 ".repeat(2);
    desk.write(
        "games",
        format!("black,date,elo_a,moves,winner\nAl [%5B],2026-01-31,1500,{twice},\nBo,,,{twice}d1-d3,white\n"),
    );
    desk.run("import games --variant copenhagen --out run");
    desk.run("export run --only otg --out export");
    desk.run("import export --out back");
    assert_eq!(desk.table("back/games.csv")[0]["reason"], "repetition");
    assert_eq!(desk.read("back/games.csv"), desk.read("run/games.csv"));
}

#[test]
fn an_export_that_got_no_otg_files_for_its_rules_gains_them() {
    let desk = Desk::new();
    desk.run("selfplay --variant fidchell --attackers random --defenders random --games 1 --out run");
    desk.run(&format!("{EXPORT} --only positions --out export"));
    assert!(desk.json(&format!("{EXPORT} --out export"))["warnings"].to_string().contains("self_capture"));
    assert!(desk.path("export/game-000000.otg").exists());
}

#[test]
fn set_alone_changes_the_rules_that_the_files_give() {
    let desk = Desk::new();
    desk.run("selfplay --variant fetlar --attackers random --defenders random --games 2 --max-plies 9 --out run");
    desk.run("export run --only otg --out otg");
    assert_eq!(desk.json("import otg --set quiet_limit=50 --out again")["variant"], "fetlar quiet_limit=50");
    desk.refuses("book build run --set quiet_limit=50 --out run.book", "differ from fetlar quiet_limit=50");
}

#[test]
fn exported_values_owe_nothing_to_thrift() {
    let desk = Desk::new();
    desk.run(&format!("{PLAY} --games 2"));
    let table = |out: &str, options: &str| {
        desk.run(&format!("export run --only positions --agent neural:nodes=300{options} --out {out}"));
        desk.read(&format!("{out}/positions.csv"))
    };
    assert_eq!(table("usual", ""), table("none", ",thrift=0"));
    assert_ne!(table("usual", ""), table("thrifty", ",thrift=40"));
}
