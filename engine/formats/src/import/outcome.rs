//! How a game ended, in people's words: `White resigns`, `black won on time`, `1-0`.

use tafl_engine::{Reason, Side, Winner};

/// What some words say of a game's end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Outcome {
    pub winner: Option<Winner>,
    pub reason: Option<Reason>,
    /// Whether the first of two players won, as in `1-0`. That does not say which side is first.
    pub first_won: Option<bool>,
}

/// Why some words give no outcome.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unclear {
    Unknown,
    /// As in `White timeout`.
    Ambiguous,
    Contradictory,
}

#[derive(Clone, Copy, PartialEq)]
enum Term {
    Side(Side),
    Wins,
    Loses,
    /// What the loser does, such as `resigns`.
    Deed(Reason),
    /// Its name, such as `resignation`, which may stand beside either side.
    Cause(Reason),
    /// `by`, `on`, `of`.
    Link,
    Says(Outcome),
    /// Punctuation, which parts `White (resigned)` from `White resigned`.
    Break,
    Filler,
}

/// In tafl, white defends.
pub(super) fn side_word(word: &str) -> Option<Side> {
    match word {
        "attackers" | "attacker" | "attacking" | "attack" | "black" => Some(Side::Attackers),
        "defenders" | "defender" | "defending" | "defence" | "defense" | "white" => Some(Side::Defenders),
        _ => None,
    }
}

fn term(word: &str) -> Option<Term> {
    use Reason::*;
    let says = |winner, reason| Term::Says(Outcome { winner, reason, first_won: None });
    Some(match word {
        "won" | "wins" | "win" | "winner" | "victory" | "victorious" => Term::Wins,
        "lost" | "loses" | "lose" | "loss" | "loser" => Term::Loses,
        "resigns" | "resigned" | "resign" | "concedes" | "conceded" | "surrenders" | "surrendered" => {
            Term::Deed(Resigned)
        }
        "times" | "timed" | "ran" | "runs" | "flagged" => Term::Deed(Timeout),
        "forfeits" | "forfeited" => Term::Deed(Forfeit),
        "resignation" => Term::Cause(Resigned),
        "timeout" | "time" | "clock" => Term::Cause(Timeout),
        "forfeit" | "walkover" | "default" => Term::Cause(Forfeit),
        "repetition" | "repetitions" | "threefold" => Term::Cause(Repetition),
        "adjudicated" | "adjudication" => Term::Cause(Adjudicated),
        "agreed" | "agreement" => Term::Cause(Agreed),
        "escape" | "escapes" | "escaped" => says(Some(Winner::Defenders), Some(Escape)),
        "fort" => says(Some(Winner::Defenders), Some(ExitFort)),
        "capture" | "captured" => says(Some(Winner::Attackers), Some(KingCaptured)),
        "encircled" | "encirclement" => says(Some(Winner::Attackers), Some(Encircled)),
        "nomoves" => Term::Cause(NoMoves),
        "draw" | "drawn" | "tie" | "tied" => says(Some(Winner::Draw), None),
        "unfinished" | "ongoing" | "playing" | "progress" | "unterminated" | "aborted" => {
            says(Some(Winner::Unfinished), None)
        }
        "by" | "on" | "of" => Term::Link,
        "the" | "a" | "an" | "is" | "was" | "has" | "have" | "in" | "for" | "and" | "out" | "game" | "side"
        | "player" | "result" | "king" | "exit" | "mutual" => Term::Filler,
        "normal" | "finished" | "over" => says(None, None),
        _ => Term::Side(side_word(word)?),
    })
}

fn mark(word: &str) -> Option<Outcome> {
    let none = Outcome::default();
    Some(match word.trim_matches(['(', ')', '.', ',', ';']).replace([':', '–'], "-").as_str() {
        "1-0" => Outcome { first_won: Some(true), ..none },
        "0-1" => Outcome { first_won: Some(false), ..none },
        "1/2-1/2" | "½-½" | "0.5-0.5" | "0,5-0,5" | "1/2" | "½" => Outcome { winner: Some(Winner::Draw), ..none },
        "*" => Outcome { winner: Some(Winner::Unfinished), ..none },
        "---" => Outcome { reason: Some(Reason::Resigned), ..none },
        _ => return None,
    })
}

/// The terms of a text, with none for each word that is unknown.
fn terms(text: &str) -> Vec<Option<Term>> {
    let text = text.to_lowercase().replace('_', " ").replace(" - ", "-");
    let text = text.replace("no moves", "nomoves").replace("no-moves", "nomoves").replace("time forfeit", "timeout");
    let text = text.replace("gave up", "resigned").replace("gives up", "resigns");
    let mut terms = Vec::new();
    for word in text.split_whitespace() {
        match mark(word) {
            Some(outcome) => terms.push(Some(Term::Says(outcome))),
            None => {
                for (index, part) in word.split(|c: char| !c.is_alphanumeric()).enumerate() {
                    terms.extend((index > 0).then_some(Some(Term::Break)));
                    terms.extend((!part.is_empty()).then(|| term(part)));
                }
            }
        }
    }
    terms
}

/// Whether any of the words is about a game's end.
pub(super) fn touches_on_outcome(text: &str) -> bool {
    terms(text).into_iter().flatten().any(Term::says_something)
}

impl Term {
    fn says_something(self) -> bool {
        !matches!(self, Term::Filler | Term::Link | Term::Break)
    }
}

/// Whether the side that is named between these terms has won. `presumed` is what the heading says of that.
fn has_won(before: &[Term], after: &[Term], presumed: Option<bool>) -> Result<bool, Unclear> {
    let has_verdict = after.iter().any(|term| matches!(term, Term::Wins | Term::Loses));
    let by_what_precedes = before.iter().rev().find_map(|term| match term {
        Term::Wins => Some(true),
        Term::Loses => Some(false),
        _ => None,
    });
    for (index, term) in after.iter().enumerate() {
        let between = &after[..index];
        match term {
            Term::Wins => return Ok(true),
            Term::Loses => return Ok(false),
            Term::Deed(_) | Term::Cause(_) if has_verdict => {}
            Term::Deed(_) if !between.contains(&Term::Break) => return Ok(false),
            // `White out of time` and `White on time` differ by too little to go by.
            Term::Deed(_) | Term::Cause(_) => {
                let by_link = (between == [Term::Link]).then_some(true);
                return by_what_precedes.or(presumed).or(by_link).ok_or(Unclear::Ambiguous);
            }
            _ => {}
        }
    }
    let mut before = before.iter().rev().filter(|term| !matches!(term, Term::Filler | Term::Break));
    match (before.next(), before.next()) {
        (Some(Term::Link), Some(Term::Cause(_) | Term::Deed(_))) => Ok(false),
        // As in `Resigned: White`.
        (Some(Term::Cause(_) | Term::Deed(_)), _) => by_what_precedes.or(presumed).ok_or(Unclear::Ambiguous),
        _ => Ok(by_what_precedes.or(presumed).unwrap_or(true)),
    }
}

fn agree<T: PartialEq>(first: Option<T>, second: Option<T>) -> Result<Option<T>, Unclear> {
    match (first, second) {
        (Some(first), Some(second)) if first != second => Err(Unclear::Contradictory),
        (first, second) => Ok(first.or(second)),
    }
}

impl Outcome {
    pub fn won_by(winner: Winner) -> Outcome {
        Outcome { winner: Some(winner), ..Outcome::default() }
    }

    /// Every word must be understood. `presumed` is whether a side in the text has won unless the text
    /// says otherwise, as under the heading `winner` or `loser`.
    pub fn read(text: &str, presumed: Option<bool>) -> Result<Outcome, Unclear> {
        let by = |reason| Outcome { reason: Some(reason), ..Outcome::default() };
        if let Ok(reason) = text.parse() {
            return Ok(by(reason));
        }
        let text = text.to_lowercase().replace("out of time", "timed").replace("forfeits on time", "timed");
        let terms: Vec<Term> = terms(&text).into_iter().collect::<Option<_>>().ok_or(Unclear::Unknown)?;
        if !terms.iter().copied().any(Term::says_something) {
            return Err(Unclear::Unknown);
        }
        let is_side = |term: &Term| matches!(term, Term::Side(_));
        let clauses: Vec<&[Term]> = terms.split(is_side).collect();
        let (mut outcome, mut sides) = (Outcome::default(), 0);
        for term in &terms {
            let said = match *term {
                Term::Side(side) => {
                    sides += 1;
                    let has_won = has_won(clauses[sides - 1], clauses[sides], presumed)?;
                    Outcome::won_by(if has_won { side } else { !side }.into())
                }
                Term::Deed(reason) | Term::Cause(reason) => by(reason),
                Term::Says(said) => said,
                _ => continue,
            };
            outcome = outcome.and(said)?;
        }
        // `won` alone does not say who did.
        let is_nameless = outcome.winner.is_none() && terms.iter().any(|term| matches!(term, Term::Wins | Term::Loses));
        if is_nameless && (outcome.reason.is_none() || terms.contains(&Term::Wins)) {
            Err(Unclear::Unknown)
        } else {
            Ok(outcome)
        }
    }

    /// Whether the text says anything of a game's end, and nothing else.
    pub fn is_told_by(text: &str) -> bool {
        Outcome::read(text, Some(true)).is_ok_and(|outcome| outcome != Outcome::default())
    }

    /// What the two say together.
    pub fn and(self, other: Outcome) -> Result<Outcome, Unclear> {
        Ok(Outcome {
            winner: agree(self.winner, other.winner)?,
            reason: agree(self.reason, other.reason)?,
            first_won: agree(self.first_won, other.first_won)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_side_that_is_named_wins_or_loses_as_the_words_say() {
        for (text, winner, reason) in [
            ("White", "defenders", ""),
            ("White resigns", "attackers", "resigned"),
            ("black won.", "attackers", ""),
            ("resigned. white won", "defenders", "resigned"),
            ("White wins, Black resigned", "defenders", "resigned"),
            ("White by resignation", "defenders", "resigned"),
            ("resignation of White", "attackers", "resigned"),
            ("a win for the defenders on time", "defenders", "timeout"),
            ("Black wins by resignation of White", "attackers", "resigned"),
            ("won by Black", "attackers", ""),
            ("loss for Black", "defenders", ""),
            ("Black lost on time", "defenders", "timeout"),
            ("Black forfeits on time", "defenders", "timeout"),
            ("White out of time", "attackers", "timeout"),
            ("Defender times out", "attackers", "timeout"),
            ("defenders_win_time", "defenders", "timeout"),
            ("attackers_win_resign", "attackers", "resigned"),
            ("attackers_win_no_moves", "attackers", "no-moves"),
            ("draw by agreement", "draw", "agreed"),
            ("Time forfeit", "", "timeout"),
            ("move-cap", "", "move-cap"),
        ] {
            let outcome = Outcome::read(text, None).expect(text);
            assert_eq!((outcome.winner, outcome.reason), (winner.parse().ok(), reason.parse().ok()), "{text}");
        }
    }

    #[test]
    fn words_that_could_mean_either_side_are_not_guessed_at() {
        for text in ["White timeout", "White (resigned)", "White+Resign", "Resigned: White", "Timed out (white)"] {
            assert_eq!(Outcome::read(text, None), Err(Unclear::Ambiguous), "{text}");
            assert_eq!(Outcome::read(text, Some(true)).unwrap().winner, Some(Winner::Defenders), "{text}");
            assert_eq!(Outcome::read(text, Some(false)).unwrap().winner, Some(Winner::Attackers), "{text}");
        }
        assert_eq!(Outcome::read("White on time", Some(false)).unwrap().winner, Some(Winner::Attackers));
        for text in ["White won, Black won", "Winner: White, loser: Black"] {
            assert_eq!(Outcome::read(text, None), Err(Unclear::Contradictory), "{text}");
        }
        for text in ["White nearly won", "won", "lost", "Blak", "A", "✓"] {
            assert_eq!(Outcome::read(text, None), Err(Unclear::Unknown), "{text}");
        }
    }
}
