//! Position records: what is accepted reads back the same, and every move can be made and unmade.
#![no_main]

use std::sync::LazyLock;

use tafl_engine::{Position, Rules, Side};

static VARIANTS: LazyLock<[Rules; 5]> = LazyLock::new(|| {
    ["brandubh", "fidchell", "ashton", "copenhagen", "berserk"].map(|name| Rules::preset(name).unwrap())
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    for (rules, &side) in VARIANTS.iter().flat_map(|rules| Side::ALL.iter().map(move |side| (rules, side))) {
        let Ok(mut position) = Position::parse(rules, text, side) else { continue };
        let (record, hash) = (position.record(), position.hash());
        assert_eq!(Position::parse(rules, &record, side).unwrap().hash(), hash);
        for mv in position.legal_moves() {
            let made = position.play(mv).unwrap();
            position.unmake(&made);
        }
        assert_eq!((position.record(), position.hash()), (record, hash));
    }
});
