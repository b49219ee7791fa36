//! Every row of the conformance data, which two other implementations of the rules made.

use std::collections::HashMap;

use tafl_engine::{Game, Move, Position, Rules, RulesBuilder, Square, Winner, WrittenMove};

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

fn checksum(moves: &[Move]) -> u64 {
    let number = |square: Square| u64::from(square.file()) * 20 + u64::from(square.rank());
    moves.iter().map(|mv| (number(mv.from()) * 400 + number(mv.to())).pow(3) % 4093).sum::<u64>() % 4093
}

fn replay(file: &str, expected: usize) {
    for (rules, row) in rows(file, expected) {
        let (mut game, mut sums) = (Game::new(&rules), row.get("legal_sums").map(|sums| sums.split(' ')));
        assert_eq!(row["moves"].split(' ').count(), row["legal_counts"].split(' ').count());
        for (text, count) in row["moves"].split(' ').zip(row["legal_counts"].split(' ')) {
            let before = format!("{} {:?} {text}", rules.name(), game.position());
            assert_eq!(game.legal_moves().len().to_string(), count, "{before}");
            if let Some(sums) = &mut sums {
                assert_eq!(format!("{:x}", checksum(&game.legal_moves())), sums.next().unwrap(), "{before}");
            }
            let written: WrittenMove = text.parse().unwrap();
            game.play(written.mv).unwrap();
            let captured = game.played().last().unwrap().captured().map(|(square, _)| square);
            assert_eq!(sorted(captured), sorted(written.captured.iter()), "{before}");
        }
        let end = format!("{} {:?}", rules.name(), game.position());
        assert_eq!(winner(&game), row["result"], "{end}");
        if sums.is_none() {
            assert_eq!(game.ending().map_or("", |ending| ending.reason.name()), row["reason"], "{end}");
        }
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

#[test]
fn opentafls_playouts_with_special_rules_replay() {
    replay("special-playouts.csv", 640);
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
    count("special-perft.csv", 81);
}

#[test]
fn opentafls_rules_strings_survive_being_written() {
    let rows = rows("opentafl-perft.csv", 214).into_iter().chain(rows("special-perft.csv", 81));
    for (rules, row) in rows.filter(|(_, row)| row["depth"] == "1") {
        let (text, warnings) = rules.to_opentafl().unwrap();
        assert_eq!(RulesBuilder::opentafl(&text).unwrap().build().unwrap(), rules, "{row:?}");
        assert_eq!(warnings, Vec::<String>::new());
    }
}
