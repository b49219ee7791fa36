//! Every row of the conformance data, which two other implementations of the rules made.

use std::collections::HashMap;

use tafl_engine::{Game, Position, Rules, RulesBuilder, Winner, WrittenMove};

type Row = HashMap<String, String>;

fn rows(file: &str, expected: usize) -> Vec<(Rules, Row)> {
    let path = format!("{}/tests/conformance/{file}", env!("CARGO_MANIFEST_DIR"));
    let rows: Vec<Row> = csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), expected);
    let mut known: HashMap<String, Rules> = HashMap::new();
    let compile = |variant: &str| {
        let builder =
            if variant.starts_with("dim:") { RulesBuilder::opentafl(variant) } else { RulesBuilder::preset(variant) };
        builder.unwrap().build().unwrap()
    };
    rows.into_iter()
        .map(|row| (known.entry(row["variant"].clone()).or_insert_with(|| compile(&row["variant"])).clone(), row))
        .collect()
}

fn position(rules: &Rules, row: &Row) -> Position {
    Position::parse(rules, &row["position"], row["side_to_move"].parse().unwrap()).unwrap()
}

fn winner(game: &Game) -> &'static str {
    game.ending().map_or(Winner::Unfinished, |ending| ending.winner).name()
}

fn sorted(squares: impl Iterator<Item = impl ToString>) -> Vec<String> {
    let mut squares: Vec<String> = squares.map(|square| square.to_string()).collect();
    squares.sort();
    squares
}

#[test]
fn each_case_shows_its_rule() {
    for (rules, row) in rows("cases.csv", 98) {
        let mut game = Game::from_position(position(&rules, &row));
        assert_eq!(game.ending(), None, "{row:?}");
        if game.play(row["move"].parse().unwrap()).is_err() {
            assert_eq!(row["result"], "illegal", "{row:?}");
            continue;
        }
        let captured = sorted(game.played()[0].captured().map(|(square, _)| square));
        assert_eq!(captured, sorted(row["captured"].split_whitespace()), "{row:?}");
        assert_eq!(winner(&game), row["result"], "{row:?}");
    }
}

fn replay(file: &str, expected: usize) {
    for (rules, row) in rows(file, expected) {
        let mut game = Game::new(&rules);
        assert_eq!(row["moves"].split(' ').count(), row["legal_counts"].split(' ').count());
        for (text, count) in row["moves"].split(' ').zip(row["legal_counts"].split(' ')) {
            let before = format!("{} {:?} {text}", rules.name(), game.position());
            assert_eq!(game.legal_moves().len().to_string(), count, "{before}");
            let written: WrittenMove = text.parse().unwrap();
            game.play(written.mv).unwrap();
            let captured = game.played().last().unwrap().captured().map(|(square, _)| square);
            assert_eq!(sorted(captured), sorted(written.captured.iter()), "{before}");
        }
        let end = format!("{} {:?}", rules.name(), game.position());
        assert_eq!(winner(&game), row["result"], "{end}");
        assert_eq!(game.ending().map_or("", |ending| ending.reason.name()), row["reason"], "{end}");
    }
}

#[test]
fn the_presets_playouts_replay() {
    replay("playouts.csv", 680);
}

#[test]
fn opentafls_playouts_replay() {
    replay("opentafl-playouts.csv", 769);
}

fn count(file: &str, expected: usize) {
    for (rules, row) in rows(file, expected) {
        assert_eq!(position(&rules, &row).perft(row["depth"].parse().unwrap()).to_string(), row["nodes"], "{row:?}");
    }
}

#[test]
fn the_presets_perft_counts_hold() {
    count("perft.csv", 159);
}

#[test]
fn opentafls_perft_counts_hold() {
    count("opentafl-perft.csv", 214);
}

#[test]
fn opentafls_rules_strings_survive_being_written() {
    for (rules, row) in rows("opentafl-perft.csv", 214).into_iter().filter(|(_, row)| row["depth"] == "1") {
        let (text, warnings) = rules.to_opentafl().unwrap();
        assert_eq!(RulesBuilder::opentafl(&text).unwrap().build().unwrap(), rules, "{row:?}");
        assert_eq!(warnings, Vec::<String>::new());
    }
}
