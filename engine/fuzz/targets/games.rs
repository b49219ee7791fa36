//! `.otg` files and game lists: a game that is accepted can be exported and imported as it was.
#![no_main]

use std::sync::LazyLock;

use tafl_engine::Rules;
use tafl_formats::{Import, OtgWriter};
use tafl_records::GameRecord;

static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::preset("brandubh-walker").unwrap());
static WRITER: LazyLock<OtgWriter> = LazyLock::new(|| OtgWriter::nearest(&RULES).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut import = Import::new(Vec::new(), &RULES);
    let _ = import.read_bytes("", bytes);
    import.overrides_files = true;
    let play = |game: &GameRecord| (game.winner, game.played.iter().map(|made| made.mv()).collect::<Vec<_>>());
    for game in import.read_bytes("", bytes).map(|(games, _)| games).unwrap_or_default().iter().take(2) {
        let (again, _) = import.read_bytes("", WRITER.write(game).as_bytes()).unwrap();
        assert_eq!(again.iter().map(play).collect::<Vec<_>>(), [play(game)]);
    }
});
