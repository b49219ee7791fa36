//! What a host may send to `tafl engine`, or a client to our referee: every answer is one line of the protocol.
#![no_main]

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tafl_hosted::{Settings, otep, uci};
use tafl_protocols::bologna::{Action, PRESET, State, read_frame};

fn check(answer: &str, kinds: &[&str]) {
    assert!(kinds.iter().any(|kind| answer.starts_with(kind)) && !answer.contains(char::is_control));
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let settings = Settings { agent: "heuristic:depth=1".parse().ok(), threads: 1, seed: 0 };
    let mut otep = otep::Session::new(settings.clone());
    let mut uci = uci::Session::new(settings);
    // Stopped from the start, so that no command takes the time that it asks for.
    let stop = Arc::new(AtomicBool::new(true));
    for line in text.lines().map(str::trim) {
        for answer in otep.obey(line, stop.clone()) {
            check(&answer, &["move ", "status ", "analysis ", "error "]);
        }
        let kinds = ["id ", "option ", "uciok", "readyok", "info ", "bestmove ", "error "];
        uci.obey(line, stop.clone(), &|answer| check(answer, &kinds));
    }
    let _ = read_frame(text.as_bytes());
    let _ = Action::read(text.as_bytes());
    let _ = State::read(text.as_bytes()).and_then(|state| state.position(&tafl_engine::Rules::preset(PRESET)?));
});
