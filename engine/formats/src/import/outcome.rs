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
        | "player" | "result" | "king" | "exit" | "mutual" | "normal" | "finished" | "over" => Term::Filler,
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
    let mut terms = Vec::new();
    for word in text.split_whitespace() {
        match mark(word) {
            Some(outcome) => terms.push(Some(Term::Says(outcome))),
            None => terms.extend(word.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).map(term)),
        }
    }
    terms
}

/// Whether any of the words is about a game's end.
pub(super) fn touches_on_outcome(text: &str) -> bool {
    terms(text).into_iter().flatten().any(|term| !matches!(term, Term::Filler | Term::Link))
}

/// Whether the side that is named between these terms has won.
fn has_won(before: &[Term], after: &[Term], names_winner: bool) -> Result<bool, Unclear> {
    for (index, term) in after.iter().enumerate() {
        match term {
            Term::Wins => return Ok(true),
            Term::Loses | Term::Deed(_) if !after.contains(&Term::Wins) => return Ok(false),
            // `White out of time` and `White on time` differ by too little to go by.
            Term::Cause(_) if after.iter().any(|term| matches!(term, Term::Wins | Term::Loses)) => {}
            Term::Cause(_) => {
                let is_winner = names_winner || before.contains(&Term::Wins) || after[..index] == [Term::Link];
                return if is_winner { Ok(true) } else { Err(Unclear::Ambiguous) };
            }
            _ => {}
        }
    }
    let mut before = before.iter().rev().filter(|term| **term != Term::Filler);
    Ok(!matches!(
        (before.next(), before.next()),
        (Some(Term::Loses), _) | (Some(Term::Link), Some(Term::Loses | Term::Cause(_) | Term::Deed(_)))
    ))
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

    /// Every word must be understood. `names_winner` says that a side in the text is the winner unless
    /// the text says otherwise, as under the heading `winner`.
    pub fn read(text: &str, names_winner: bool) -> Result<Outcome, Unclear> {
        let by = |reason| Outcome { reason: Some(reason), ..Outcome::default() };
        if let Ok(reason) = text.parse() {
            return Ok(by(reason));
        }
        let text = text.to_lowercase().replace("out of time", "timed").replace("forfeits on time", "timed");
        let terms: Vec<Term> = terms(&text).into_iter().collect::<Option<_>>().ok_or(Unclear::Unknown)?;
        let is_side = |term: &Term| matches!(term, Term::Side(_));
        let clauses: Vec<&[Term]> = terms.split(is_side).collect();
        let (mut outcome, mut sides) = (Outcome::default(), 0);
        for term in &terms {
            let said = match *term {
                Term::Side(side) => {
                    sides += 1;
                    let has_won = has_won(clauses[sides - 1], clauses[sides], names_winner)?;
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
        Outcome::read(text, true).is_ok_and(|outcome| outcome != Outcome::default())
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
            let outcome = Outcome::read(text, false).expect(text);
            assert_eq!((outcome.winner, outcome.reason), (winner.parse().ok(), reason.parse().ok()), "{text}");
        }
    }

    #[test]
    fn words_that_could_mean_either_side_are_not_guessed_at() {
        assert_eq!(Outcome::read("White timeout", false), Err(Unclear::Ambiguous));
        assert_eq!(Outcome::read("White (timeout)", true).unwrap().winner, Some(Winner::Defenders));
        assert_eq!(Outcome::read("White won, Black won", false), Err(Unclear::Contradictory));
        for text in ["White nearly won", "won", "lost", "Blak"] {
            assert_eq!(Outcome::read(text, false), Err(Unclear::Unknown), "{text}");
        }
    }
}
