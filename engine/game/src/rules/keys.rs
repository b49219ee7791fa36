//! The keys of a rules file: one list serves reading, writing and comparing.

use std::str::FromStr;

use toml::Value;

use super::spec::{Armed, Berserk, ByCommanders, Escape, Jump, Pieces, RepetitionResult, Spec, Zone};
use crate::error::{excerpt, fail};
use crate::kind::Taflman;
use crate::layout::Layout;
use crate::{Error, Kind, Piece, Side, Square};

const MAX_ZONES: usize = 64;

trait Setting {
    fn read(&mut self, value: &Value) -> Result<(), Error>;
    /// Its value in TOML; none if it is unset.
    fn write(&self) -> Option<String>;
}

fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A TOML array, or words between commas or spaces as `--set` gives them.
fn list<T: FromStr<Err = Error>>(value: &Value) -> Result<Vec<T>, Error> {
    let text =
        value.as_array().map_or_else(|| word(value), |items| items.iter().map(|item| word(item) + " ").collect());
    text.split([',', ' ', '[', ']']).filter(|item| !["", "none"].contains(item)).map(str::parse).collect()
}

fn write_list(items: impl Iterator<Item = impl ToString>) -> Option<String> {
    Some(Value::from(items.map(|item| item.to_string()).collect::<Vec<_>>()).to_string())
}

impl Setting for &mut bool {
    fn read(&mut self, value: &Value) -> Result<(), Error> {
        **self = match word(value).to_lowercase().as_str() {
            "true" | "yes" => true,
            "false" | "no" => false,
            other => fail!("`{}` is not true or false", excerpt(other)),
        };
        Ok(())
    }

    fn write(&self) -> Option<String> {
        Some(self.to_string())
    }
}

macro_rules! word_settings {
    ($($kind:ty),*) => {$(
        impl Setting for &mut $kind {
            fn read(&mut self, value: &Value) -> Result<(), Error> {
                let yes_or_no = value.as_bool().map(|yes| if yes { "yes" } else { "no" });
                **self = crate::named::parse(yes_or_no.unwrap_or(&word(value)))?;
                Ok(())
            }

            fn write(&self) -> Option<String> {
                Some(format!("\"{self}\""))
            }
        }
    )*};
}
word_settings!(Side, Escape, Armed, RepetitionResult, Jump, Berserk, ByCommanders);

/// A whole number, the values that it may take, and those in words.
struct Number<'a>(&'a mut u16, fn(u16) -> bool, &'static str);

impl Setting for Number<'_> {
    fn read(&mut self, value: &Value) -> Result<(), Error> {
        let text = word(value);
        let number = if text.eq_ignore_ascii_case("none") { Ok(0) } else { text.parse() };
        match number {
            Ok(number) if self.1(number) => *self.0 = number,
            _ => fail!("`{}` is not {}", excerpt(&text), self.2),
        }
        Ok(())
    }

    fn write(&self) -> Option<String> {
        Some(self.0.to_string())
    }
}

fn range(number: &mut u16) -> Number<'_> {
    Number(number, |n| n <= 18, "a number of squares up to 18, or 0 for no limit")
}

/// The range of a kind of special man.
impl Setting for &mut Option<u16> {
    fn read(&mut self, value: &Value) -> Result<(), Error> {
        let mut number = 0;
        range(&mut number).read(value)?;
        **self = Some(number);
        Ok(())
    }

    fn write(&self) -> Option<String> {
        self.map(|number| number.to_string())
    }
}

impl Setting for &mut String {
    fn read(&mut self, value: &Value) -> Result<(), Error> {
        let name = word(value);
        if name.chars().count() > 200 || name.contains(char::is_control) {
            fail!("a name is one line of at most 200 characters");
        }
        **self = name;
        Ok(())
    }

    fn write(&self) -> Option<String> {
        Some(Value::from(self.as_str()).to_string())
    }
}

impl Setting for &mut Option<Layout> {
    fn read(&mut self, value: &Value) -> Result<(), Error> {
        let text =
            value.as_array().map_or_else(|| word(value), |rows| rows.iter().map(|row| word(row) + "\n").collect());
        **self = Some(text.parse()?);
        Ok(())
    }

    fn write(&self) -> Option<String> {
        self.as_ref().map(|layout| format!("\"\"\"\n{}\"\"\"", layout.diagram()))
    }
}

/// In a list of pieces: a side's men of every kind, the king, or one kind such as `attackers.guards`.
impl FromStr for Pieces {
    type Err = Error;

    fn from_str(name: &str) -> Result<Pieces, Error> {
        match Taflman::all().find(|man| man.key().eq_ignore_ascii_case(name)) {
            Some(named) => Ok(Pieces::from_fn(|man| man == named)),
            None if name.contains('.') || Kind::ALL.iter().any(|kind| kind.plural() == name) => {
                let keys: Vec<String> = Taflman::all().map(Taflman::key).collect();
                let error =
                    Error::new(format!("`{}` is not a side and a kind, such as attackers.guards", excerpt(name)));
                Err(error.suggesting(name, keys.iter().map(String::as_str)))
            }
            None => name.parse().map(|piece: Piece| Pieces::from_fn(|man| man.piece() == piece)),
        }
    }
}

impl Setting for &mut Pieces {
    fn read(&mut self, value: &Value) -> Result<(), Error> {
        let named: Vec<Pieces> = list(value)?;
        **self = Pieces::from_fn(|man| named.iter().any(|pieces| pieces.has(man)));
        Ok(())
    }

    fn write(&self) -> Option<String> {
        let name = |man: Taflman| if self.is_whole(man.piece()) { man.piece().to_string() } else { man.key() };
        let mut listed: Vec<Taflman> = Taflman::all().filter(|&man| self.has(man)).collect();
        listed.sort_by_key(|man| man.piece());
        let mut names: Vec<String> = listed.into_iter().map(name).collect();
        names.dedup();
        write_list(names.iter())
    }
}

/// Whom a square is hostile to.
struct Victims<'a>(&'a mut Pieces);

impl Setting for Victims<'_> {
    fn read(&mut self, value: &Value) -> Result<(), Error> {
        let named: Vec<Piece> = list(value)?;
        *self.0 = Pieces::from_fn(|man| named.contains(&man.piece()));
        Ok(())
    }

    fn write(&self) -> Option<String> {
        write_list(Piece::ALL.iter().filter(|&&piece| self.0.has(piece)))
    }
}

impl Setting for &mut Option<Vec<Square>> {
    fn read(&mut self, value: &Value) -> Result<(), Error> {
        let mut squares: Vec<Square> = list(value)?;
        squares.sort();
        squares.dedup();
        **self = Some(squares);
        Ok(())
    }

    fn write(&self) -> Option<String> {
        write_list(self.as_ref()?.iter())
    }
}

type Keyed<'a> = (String, Box<dyn Setting + 'a>);

fn key<'a>(name: impl Into<String>, setting: impl Setting + 'a) -> Keyed<'a> {
    (name.into(), Box::new(setting))
}

fn zone_keys<'a>(name: &str, zone: &'a mut Zone) -> [Keyed<'a>; 6] {
    [
        key(format!("{name}.squares"), &mut zone.squares),
        key(format!("{name}.crossed_by"), &mut zone.crossed_by),
        key(format!("{name}.stopped_on_by"), &mut zone.stopped_on_by),
        key(format!("{name}.reentered_by"), &mut zone.reentered_by),
        key(format!("{name}.hostile_to"), Victims(&mut zone.hostile_to)),
        key(format!("{name}.hostile_when_occupied_to"), Victims(&mut zone.hostile_when_occupied_to)),
    ]
}

/// A range is set for one side's men of a kind, and a jump for both sides'. It is easy to mix the two up.
fn meant_for_kind(key: &str) -> Option<String> {
    let kind =
        Kind::ALL.iter().filter(|kind| kind.is_special()).map(|kind| kind.plural()).find(|kind| key.contains(kind))?;
    match key.split_once(kind)? {
        ("", ".range") => Some(format!("`attackers.{kind}.range` or `defenders.{kind}.range`")),
        (_, ".jump") => Some(format!("`{kind}.jump`")),
        _ => None,
    }
}

impl Spec {
    /// The keys of format 1, and those that format 2 adds.
    fn keys(&mut self) -> [Vec<Keyed<'_>>; 2] {
        let two_or_four = |number| Number(number, |n| n == 2 || n == 4, "2 or 4");
        let [attackers_range, defenders_range, king_range] = &mut self.range;
        let mut keys = vec![
            key("name", &mut self.name),
            key("board", &mut self.board),
            key("first", &mut self.first),
            key("escape", &mut self.escape),
            key("king.armed", &mut self.armed),
            key("king.taken_by", two_or_four(&mut self.taken_by)),
            key(
                "king.taken_beside_throne_by",
                Number(&mut self.taken_beside_throne_by, |n| (2..=4).contains(&n), "2, 3 or 4"),
            ),
            key("king.taken_on_throne_by", two_or_four(&mut self.taken_on_throne_by)),
            key("king.taken_on_edge", &mut self.taken_on_edge),
            key("king.range", range(king_range)),
            key("attackers.range", range(attackers_range)),
            key("defenders.range", range(defenders_range)),
            key("shieldwall", &mut self.shieldwall),
            key("shieldwall_against_corner", &mut self.shieldwall_against_corner),
            key("exit_fort", &mut self.exit_fort),
            key("encirclement", &mut self.encirclement),
            key("self_capture", &mut self.self_capture),
            key("throne_triangle", &mut self.throne_triangle),
            key("linnaean_capture", &mut self.linnaean_capture),
            key("repetition.result", &mut self.repetition_result),
            key(
                "repetition.count",
                Number(&mut self.repetition_count, |n| (2..=100).contains(&n), "a number from 2 to 100"),
            ),
            key(
                "quiet_limit",
                Number(&mut self.quiet_limit, |n| n <= 10_000, "a number of plies up to 10000, or 0 for no limit"),
            ),
            key("throne.exists", &mut self.throne_exists),
        ];
        keys.extend(zone_keys("throne", &mut self.throne));
        keys.extend(zone_keys("corners", &mut self.corners));
        keys.extend(self.zones.iter_mut().flat_map(|(name, zone)| zone_keys(&format!("zones.{name}"), zone)));

        let mut added = vec![
            key("berserk", &mut self.berserk),
            key("king.taken_by_commanders", &mut self.taken_by_commanders),
            key("shieldwall_from_front", &mut self.shieldwall_from_front),
        ];
        let jumps = Kind::ALL.iter().zip(&mut self.jump).filter(|(kind, _)| **kind != Kind::Man);
        added.extend(jumps.map(|(kind, jump)| key(format!("{}.jump", kind.plural()), jump)));
        for (index, range) in self.special_range.iter_mut().enumerate() {
            if let Some(man) = Taflman::all().find(|man| man.index() == index && man.kind.is_special()) {
                added.push(key(format!("{}.range", man.key()), range));
            }
        }
        [keys, added]
    }

    pub fn set(&mut self, key: &str, value: &Value) -> Result<(), Error> {
        if let Some((name, _)) = key.strip_prefix("zones.").and_then(|rest| rest.split_once('.')) {
            if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)) {
                fail!("the zone `{}` needs a name of letters, digits, `_` and `-`", excerpt(name));
            }
            // Keys are matched without regard to case.
            if !self.zones.keys().any(|known| known.eq_ignore_ascii_case(name)) {
                self.zones.insert(name.to_owned(), Default::default());
            }
            if self.zones.len() > MAX_ZONES {
                fail!("there are more than {MAX_ZONES} zones");
            }
        }
        let mut keys: Vec<Keyed> = self.keys().into_iter().flatten().collect();
        match keys.iter_mut().find(|(name, _)| name.eq_ignore_ascii_case(key)) {
            Some((name, setting)) => setting.read(value).map_err(|error| error.at(format_args!("`{name}`"))),
            None => {
                if let Some(meant) = meant_for_kind(key) {
                    fail!("unknown key `{}`\n  did you mean {meant}?", excerpt(key));
                }
                let error = Error::new(format!("unknown key `{}`", excerpt(key)));
                Err(error.suggesting(key, keys.iter().map(|(name, _)| name.as_str())))
            }
        }
    }

    fn entries_by_format(&self) -> [Vec<(String, String)>; 2] {
        let written =
            |keys: Vec<Keyed>| keys.into_iter().filter_map(|(name, key)| Some((name, key.write()?))).collect();
        self.clone().keys().map(written)
    }

    /// Every key that is set, with its value in TOML. Those of format 2 are left out while they have their defaults.
    pub fn entries(&self) -> Vec<(String, String)> {
        let [first, added] = self.entries_by_format();
        let [_, defaults] = Spec::default().entries_by_format();
        first.into_iter().chain(added.into_iter().filter(|entry| !defaults.contains(entry))).collect()
    }

    pub fn fits_format_1(&self) -> bool {
        let zones = [&self.throne, &self.corners].into_iter().chain(self.zones.values());
        let mut lists = zones.flat_map(|zone| [zone.crossed_by, zone.stopped_on_by, zone.reentered_by]);
        self.special_men().is_empty()
            && self.entries_by_format()[1] == Spec::default().entries_by_format()[1]
            && lists.all(|list| Piece::ALL.iter().all(|&piece| list.is_whole(piece)))
    }
}
