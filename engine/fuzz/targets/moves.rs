//! Written moves: what is accepted reads back the same, and only legal ones are played.
#![no_main]

use std::sync::LazyLock;

use tafl_engine::{Game, Rules, WrittenMove};

static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::preset("brandubh").unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    for written in text.split(' ').filter_map(|word| word.parse::<WrittenMove>().ok()) {
        assert_eq!(written.to_string().parse::<WrittenMove>().unwrap(), written);
    }
    let mut game = Game::new(&RULES);
    let _ = game.play_written(text);
    while let Some(mv) = game.take_back() {
        assert!(game.legal_moves().contains(&mv));
    }
});
