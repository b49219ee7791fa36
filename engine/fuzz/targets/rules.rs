//! Rules files and OpenTafl rules strings: what is accepted can be written, read again and played.
#![no_main]

use tafl_engine::{Dice, Game, Rules, RulesBuilder};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let builder =
        if text.starts_with("dim:") { RulesBuilder::opentafl(text) } else { RulesBuilder::from_toml(text, "") };
    let Ok(rules) = builder.and_then(RulesBuilder::build) else { return };
    assert_eq!(Rules::from_toml(&rules.to_toml()).unwrap(), rules);
    if let Ok((string, _)) = rules.to_opentafl() {
        assert!(RulesBuilder::opentafl(&string).unwrap().build().unwrap().same_board_game(&rules));
    }
    let (mut game, mut dice) = (Game::new(&rules), Dice::new(0));
    assert!(game.ending().is_none());
    for _ in 0..30 {
        let Some(mv) = game.random_move(&mut dice) else { break };
        game.play(mv).unwrap();
    }
});
