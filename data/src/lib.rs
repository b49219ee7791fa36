//! The presets, networks and books that are built into the toolkit.
//!
//! This crate serves the toolkit's other crates, and may change in any release.

/// A variant that is built into the toolkit.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Preset {
    /// What `--variant` calls it.
    pub name: &'static str,
    /// Its rules file.
    pub text: &'static str,
    /// The file of the network that was trained for it.
    pub network: &'static [u8],
}

impl Preset {
    /// The preset of this name.
    pub fn named(name: &str) -> Option<&'static Preset> {
        PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name))
    }

    /// What sets the variant apart, from the comment that opens its file.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}

macro_rules! presets {
    ($($name:literal),* $(,)?) => {
        &[$(Preset {
            name: $name,
            text: include_str!(concat!("../presets/", $name, ".toml")),
            network: include_bytes!(concat!("../networks/", $name, ".net")),
        }),*]
    };
}

/// Every preset, the default first.
pub static PRESETS: &[Preset] = presets![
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

macro_rules! books {
    ($($name:literal),*) => { &[$(($name, include_bytes!(concat!("../books/", $name, ".book")))),*] };
}

/// The presets that have an opening book, each with its file.
pub static BOOKS: &[(&str, &[u8])] = books!["copenhagen-lite", "fidchell", "copenhagen", "tablut", "brandubh"];

/// The defenders' score in people's games of the presets, as CSV.
pub static HUMAN_SCORES: &str = include_str!("../results/humans.csv");
/// Their score at each rung of a short study of each preset, as CSV.
pub static PRESET_LADDERS: &str = include_str!("../results/presets.csv");
