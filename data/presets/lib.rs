//! The presets' rules files. They are apart from the networks, so that a new network does not rebuild the engine.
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
            text: include_str!(concat!($name, ".toml")),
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
    "ard-ri",
    "magpie",
    "berserk",
    "alea-evangelii",
];
