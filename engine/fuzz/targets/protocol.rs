//! What a host may send to `tafl engine`: every answer is one line of the protocol.
#![no_main]

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

#[path = "../../../apps/cli/src/engine/clock.rs"]
mod clock;
#[path = "../../../apps/cli/src/engine/session.rs"]
mod session;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut session = session::Session::new("heuristic:depth=1".parse().ok(), 1, 0);
    for line in text.lines() {
        // Stopped from the start, so that no command takes the time that it asks for.
        for answer in session.obey(line.trim(), Arc::new(AtomicBool::new(true))) {
            assert!(["move ", "status ", "analysis ", "error "].iter().any(|kind| answer.starts_with(kind)));
            assert!(!answer.contains(char::is_control));
        }
    }
});
