//! Book files, whose checksum is ignored here: what is accepted gives only legal moves.
#![no_main]

use tafl_agents::Book;
use tafl_engine::{Dice, Game};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(book) = Book::from_bytes(bytes.to_vec()) else { return };
    let mut game = Game::new(book.rules());
    let mut dice = Dice::new(0);
    while let Some(choice) = book.choose(&game, 1.0, &mut dice) {
        game.play(choice.mv).unwrap();
    }
});
