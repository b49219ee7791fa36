//! The networks and books that are built into the toolkit.
//!
//! This crate serves the toolkit's other crates, and may change in any release.

macro_rules! files {
    ($folder:literal, $extension:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_bytes!(concat!("../", $folder, "/", $name, ".", $extension)))),*]
    };
}

/// Each preset's name, with the file of its network.
pub static NETWORKS: &[(&str, &[u8])] = files!["networks", "net":
    "copenhagen-lite",
    "fidchell",
    "copenhagen",
    "fetlar",
    "old-hnefatafl",
    "tablut",
    "tablut-2026",
    "market",
    "ashton",
    "sea-battle",
    "tawlbwrdd",
    "tawlbwrdd-bell",
    "brandubh",
    "brandubh-walker",
];

/// The presets that have an opening book, each with its file.
pub static BOOKS: &[(&str, &[u8])] =
    files!["books", "book": "copenhagen-lite", "fidchell", "copenhagen", "tablut", "brandubh"];

/// The defenders' score in people's games of the presets, as CSV.
pub static HUMAN_SCORES: &str = include_str!("../results/humans.csv");
/// The games of each of those presets in deep play, as CSV.
pub static CALIBRATION: &str = include_str!("../calibration.csv");
