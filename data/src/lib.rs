//! The networks and books that are built into the toolkit.
//!
//! This crate serves the toolkit's other crates, and may change in any release.

macro_rules! files {
    ($folder:literal, $extension:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_bytes!(concat!("../", $folder, "/", $name, ".", $extension)))),*]
    };
}

macro_rules! networks {
    ($($name:literal $(for $($relative:expr),+)?;)*) => {
        &[$((&[$name $($(, $relative)+)?], include_bytes!(concat!("../networks/", $name, ".net")))),*]
    };
}

/// Berserk as OpenTafl's program plays it.
const OPENTAFLS_BERSERK: &str =
    "dim:11 surf:n kj:r ber:c start:/3ttttt3/5c5/11/t4T4t/t3NTT3t/tc1TTKTT1ct/t3TTT3t/t4T4t/11/5c5/3ttttt3/";

/// Each network's file, after the variants that it plays: the preset that it learned, and then near relatives.
pub static NETWORKS: &[(&[&str], &[u8])] = networks! {
    "copenhagen-lite";
    "fidchell";
    "copenhagen" for "fetlar";
    "old-hnefatafl";
    "tablut" for "tablut-2026";
    "market";
    "ashton";
    "sea-battle";
    "tawlbwrdd";
    "tawlbwrdd-bell";
    "brandubh";
    "brandubh-walker";
    "ard-ri";
    "magpie";
    "berserk" for OPENTAFLS_BERSERK;
    "alea-evangelii";
};

/// The presets that have an opening book, each with its file.
pub static BOOKS: &[(&str, &[u8])] =
    files!["books", "book": "copenhagen-lite", "fidchell", "copenhagen", "tablut", "brandubh"];

/// The defenders' score in people's games of the presets, as CSV.
pub static HUMAN_SCORES: &str = include_str!("../humans.csv");
/// The games of a usual study of each of those presets, a rung to a row, as CSV.
pub static CALIBRATION: &str = include_str!("../calibration.csv");
