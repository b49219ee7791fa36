//! OpenTafl's rules strings. Where its program and its specification differ, this follows the
//! program, which wrote the files that people have.

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::{nearest, write};

use super::spec::{Armed, Berserk, Escape, Jump, RepetitionResult};
use crate::{Kind, Side};

/// OpenTafl's default lists leave out the guards.
const ALL_BUT_GUARDS: &str = "tcnkmTCNKM";
/// Who may by default pass a kind of square, who may stop there, and whom it threatens.
const THRONE: [&str; 3] = [ALL_BUT_GUARDS, "K", "t"];
const CORNERS: [&str; 3] = ["K", "K", "tT"];
const ATTACKER_FORTS: [&str; 3] = [ALL_BUT_GUARDS, ALL_BUT_GUARDS, "T"];
const DEFENDER_FORTS: [&str; 3] = [ALL_BUT_GUARDS, "TCNKM", "t"];

const ARMED: [(&str, Armed); 4] = [("y", Armed::Yes), ("n", Armed::No), ("h", Armed::Hammer), ("a", Armed::Anvil)];
const ESCAPE: [(&str, Escape); 2] = [("c", Escape::Corner), ("e", Escape::Edge)];
const FIRST: [(&str, Side); 2] = [("y", Side::Attackers), ("n", Side::Defenders)];
const NO_YES: [(&str, bool); 2] = [("n", false), ("y", true)];
const YES_NO: [(&str, bool); 2] = [("y", true), ("n", false)];
const REPETITION: [(&str, RepetitionResult); 4] = [
    ("d", RepetitionResult::Draw),
    ("i", RepetitionResult::Ignore),
    ("w", RepetitionResult::MoverLoses),
    ("l", RepetitionResult::MoverWins),
];
/// Whether there are shieldwalls, and whether a corner ends one.
const SHIELDWALL: [(&str, (bool, bool)); 3] = [("n", (false, true)), ("w", (true, false)), ("s", (true, true))];
/// The attackers needed in the open and near the throne, and whether the edge counts as one.
const STRENGTH: [(&str, (u16, u16, bool)); 6] = [
    ("s", (4, 4, false)),
    ("c", (2, 4, false)),
    ("m", (4, 4, true)),
    ("w", (2, 2, false)),
    ("y", (4, 4, false)),
    ("n", (2, 2, false)),
];

const BERSERK: [(&str, Berserk); 3] =
    [("n", Berserk::No), ("c", Berserk::MustMoveIfItCanCapture), ("m", Berserk::MustMove)];
/// The program reads `gj` too, but its guards never jump.
const JUMPERS: [(&str, Kind); 4] =
    [("kj", Kind::King), ("nj", Kind::Knight), ("cj", Kind::Commander), ("mj", Kind::Mercenary)];

/// The codes for how a piece jumps, its usual way first.
fn jumps(usual: Jump) -> [(&'static str, Jump); 4] {
    let mut codes = [("n", Jump::No), ("r", Jump::Restricted), ("j", Jump::Yes), ("c", Jump::Capture)];
    codes.sort_by_key(|code| code.1 != usual);
    codes
}
