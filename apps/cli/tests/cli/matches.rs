use crate::support::Desk;

#[test]
fn each_opening_is_played_twice_with_sides_swapped() {
    let desk = Desk::new();
    let result = desk.json("match heuristic:nodes=500 random --variant tablut --games 20 --out run");
    assert!(result["score"].as_f64().unwrap() > 0.9 && result["elo_low"].as_f64().unwrap() > 100.0);
    let games = desk.table("run/games.csv");
    assert_eq!((games.len(), result["games"].as_u64()), (20, Some(20)));
    for pair in games.chunks(2) {
        assert_eq!((&pair[0]["attackers"], &pair[0]["defenders"]), (&pair[1]["defenders"], &pair[1]["attackers"]));
        assert!(pair[0]["moves"].split(' ').take(4).eq(pair[1]["moves"].split(' ').take(4)));
    }
    let outright = games.iter().filter(|game| game["attackers"] != "random" && game["winner"] == "attackers").count();
    assert_eq!(result["wins_as_attackers"], outright);
}

#[test]
fn a_sequential_test_stops_at_the_same_game_however_it_is_run() {
    let desk = Desk::new();
    let line = "match random heuristic:depth=1 --variant brandubh --sprt -10,10";
    let result = desk.json(&format!("{line} --threads 3 --out a"));
    assert!(result["sprt"]["accepted"] == "H0" && result["games"].as_u64().unwrap() < 1000);
    assert_eq!(desk.json(&format!("{line} --out a")), result);
    desk.run(&format!("{line} --threads 1 --out b"));
    assert_eq!(desk.read("a/games.csv"), desk.read("b/games.csv"));
    assert!(!desk.json("analyze a --out tables")["warnings"].to_string().contains("holds only"));
}

/// A package is a gzipped archive.
#[test]
fn the_networks_and_books_fit_a_package_of_10_mb() {
    let mut package = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    for file in tafl_data::NETWORKS.iter().map(|network| network.1).chain(tafl_data::BOOKS.iter().map(|book| book.1)) {
        std::io::Write::write_all(&mut package, file).unwrap();
    }
    assert!(package.finish().unwrap().len() < 9_500_000);
}

#[test]
fn every_preset_has_a_network_that_beats_the_heuristic() {
    for name in tafl_presets::PRESETS.iter().map(|preset| preset.name) {
        let result =
            Desk::new().json(&format!("match neural:nodes=1000 heuristic:nodes=1000 --variant {name} --games 60"));
        assert!(result["score"].as_f64().unwrap() > 0.5, "{name}: {result}");
    }
}

#[test]
fn a_round_robin_ranks_its_agents() {
    let result =
        Desk::new().json("match heuristic:depth=1,noise=0.3 random heuristic:nodes=2000 --variant brandubh --games 40");
    let ranked: Vec<&str> =
        result["ratings"].as_array().unwrap().iter().map(|row| row["agent"].as_str().unwrap()).collect();
    assert_eq!(ranked, ["heuristic:nodes=2000", "heuristic:depth=1,noise=0.3", "random"]);
    assert!(result["matches"].as_array().unwrap().iter().all(|pairing| pairing["games"] == 40));
    let [low, elo, high] = ["elo_low", "elo", "elo_high"].map(|key| result["ratings"][1][key].as_f64().unwrap());
    assert!(low < elo && elo < high, "{result}");
}

#[test]
fn a_one_sided_variant_draws_a_warning_that_even_openings_cure() {
    let desk = Desk::new();
    let line = "match heuristic:nodes=1000 heuristic:nodes=1100 --variant tablut --set attackers.range=2 --games 100 --max-plies 150";
    assert!(desk.json(line)["warnings"].to_string().contains("--even-openings"));
    assert!(!desk.json(&format!("{line} --even-openings"))["warnings"].to_string().contains("won both games"));
}

#[test]
fn even_openings_are_even_to_the_built_in_network() {
    let desk = Desk::new();
    desk.run("match neural:nodes=8000 neural:nodes=9000 --variant tablut --even-openings --games 40 --max-plies 50 --out run");
    let games = desk.read("run/games.csv");
    let first_scores = csv::Reader::from_reader(games.as_bytes()).into_records().map(|game| {
        game.unwrap()[8].split(' ').find_map(|score| score.parse::<i32>().ok()).expect("a game has a score")
    });
    // The judge is corrected for its lean, which moves all the scores alike.
    let mut first_scores = Vec::from_iter(first_scores);
    first_scores.sort();
    let median = first_scores[20];
    assert!((400..=600).contains(&median), "{first_scores:?}");
    assert!(first_scores.iter().filter(|score| score.abs_diff(median) <= 150).count() >= 36, "{first_scores:?}");
}

#[test]
fn even_openings_are_the_same_on_any_number_of_threads() {
    let desk = Desk::new();
    for threads in [1, 2] {
        desk.run(&format!("match heuristic:nodes=100 heuristic:nodes=200 --variant tablut --even-openings --games 40 --seed 1 --threads {threads} --out t{threads}"));
    }
    assert_eq!(desk.read("t1/games.csv"), desk.read("t2/games.csv"));
}
