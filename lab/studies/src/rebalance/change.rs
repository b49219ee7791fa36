//! A candidate, the changes that make it, and what the user wants left alone.

use serde::{Deserialize, Serialize};
use tafl_engine::Rules;
use tafl_records::{Error, Result};

pub(super) const BOARD: &str = "board";
/// What `--keep` calls the number of men on each side.
pub(super) const MEN: &str = "men";
/// Keys that alter how the whole game feels, and so count as two changes.
const SWEEPING: [&str; 5] = ["escape", "attackers.range", "defenders.range", "self_capture", "berserk"];
/// Keys that a rules file leaves out while they have their defaults.
const SPECIAL: [&str; 6] =
    ["berserk", "king.jump", "king.taken_by_commanders", "commanders.jump", "knights.jump", "mercenaries.jump"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Change {
    pub key: String,
    pub value: String,
    /// For a new set-up, what has been done to the old one.
    pub words: Option<String>,
}

impl Change {
    /// As `--set` takes it.
    pub fn setting(&self) -> String {
        format!("{}={}", self.key, self.value)
    }
}

/// The original has no changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Candidate {
    pub changes: Vec<Change>,
}

impl Candidate {
    pub fn of(changes: &[&Change]) -> Candidate {
        Candidate { changes: changes.iter().copied().cloned().collect() }
    }

    pub fn words(&self) -> String {
        let words = self.changes.iter().map(|change| change.words.clone().unwrap_or_else(|| change.setting()));
        words.reduce(|first, second| format!("{first} and {second}")).unwrap_or("the original".to_owned())
    }

    /// How much it changes, where an ordinary key is 1.
    pub fn size(&self) -> usize {
        self.changes.iter().map(|change| 1 + usize::from(SWEEPING.contains(&change.key.as_str()))).sum()
    }

    pub fn rules(&self, original: &Rules) -> Result<Rules> {
        let mut builder = original.to_builder();
        self.changes.iter().try_for_each(|change| builder.set(&change.key, &change.value))?;
        builder.rename(&format!("{} with {}", original.name(), self.words()));
        Ok(builder.build()?)
    }

    /// Its rules, if they are a new game that a designer could mean: as symmetric as the original,
    /// with no key that is idle or at odds with another.
    pub fn sound_rules(&self, original: &Rules) -> Option<Rules> {
        let rules = self.rules(original).ok()?;
        let known = original.warnings();
        let is_sound = rules != *original
            && rules.symmetries().len() >= original.symmetries().len()
            && rules.warnings().iter().all(|warning| known.contains(warning));
        is_sound.then_some(rules)
    }
}

/// Every key that these rules set. Only a variant with special play is offered more of it.
pub(super) fn keys_of(rules: &Rules) -> Vec<String> {
    let text = rules.to_toml();
    let mut keys: Vec<&str> = text.lines().filter_map(|line| Some(line.split_once(" = ")?.0)).collect();
    for key in SPECIAL.into_iter().filter(|_| rules.has_special_play()) {
        keys.extend((!keys.contains(&key)).then_some(key));
    }
    keys.into_iter().map(str::to_owned).collect()
}

fn is_under(key: &str, group: &str) -> bool {
    key.to_lowercase().strip_prefix(group).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Keys, groups of keys such as `king`, and [`MEN`].
pub(super) struct Kept(Vec<String>);

impl Kept {
    pub fn new(names: &[String], rules: &Rules) -> Result<Kept> {
        let mut keys = keys_of(rules);
        keys.push(MEN.to_owned());
        let check = |typed: &String| {
            let name = typed.trim().to_lowercase();
            let name = if ["setup", "set-up"].contains(&name.as_str()) { BOARD.to_owned() } else { name };
            if keys.iter().any(|key| is_under(key, &name)) {
                return Ok(name);
            }
            let cause = format!("`{typed}` is not a key of these rules, a group of keys such as `king`, or `{MEN}`");
            let groups = keys.iter().filter_map(|key| Some(key.split_once('.')?.0));
            let error = tafl_engine::Error::new(cause).suggesting(typed, keys.iter().map(String::as_str).chain(groups));
            Err(Error::input("--keep", error))
        };
        names.iter().map(check).collect::<Result<_>>().map(Kept)
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.iter().any(|kept| is_under(key, kept))
    }
}
