//! Network files, whose checksum is ignored here: what is accepted evaluates, and is saved unchanged.
#![no_main]

use std::sync::Arc;

use tafl_agents::Network;
use tafl_engine::Position;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(network) = Network::from_bytes(bytes).map(Arc::new) else { return };
    let value = network.evaluate(&Position::start(network.rules()));
    assert!((0.0..=1.0).contains(&value.expected()));
    assert_eq!(Network::from_bytes(&network.to_bytes()).unwrap().fingerprint(), network.fingerprint());
});
