//! What each column of a table holds, by its heading or by `--column`.

use std::str::FromStr;

use tafl_engine::Side;

use super::movetext::{count_moves, holds_moves};
use super::outcome::{Outcome, side_word, touches_on_outcome};
use super::rows::{Row, count};
use super::written::{Heading, is_blank, quote};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Moves,
    Outcome(Heading),
    Player(Side),
    Rating(Side),
    Date,
    Variant,
    /// It is known to add nothing, as a row's number does.
    Ignored,
}

const ROLES: [(&str, Role); 12] = [
    ("moves", Role::Moves),
    ("winner", Role::Outcome(Heading::Winner)),
    ("loser", Role::Outcome(Heading::Loser)),
    ("result", Role::Outcome(Heading::Result)),
    ("reason", Role::Outcome(Heading::Reason)),
    ("attackers", Role::Player(Side::Attackers)),
    ("defenders", Role::Player(Side::Defenders)),
    ("attackers_rating", Role::Rating(Side::Attackers)),
    ("defenders_rating", Role::Rating(Side::Defenders)),
    ("date", Role::Date),
    ("variant", Role::Variant),
    ("ignore", Role::Ignored),
];

impl Role {
    fn name(self) -> &'static str {
        ROLES.iter().find(|role| role.1 == self).map_or("", |role| role.0)
    }
}

/// A column that the user has named, as `moves=Züge` or `winner=3`.
#[derive(Clone)]
pub struct NamedColumn {
    role: Role,
    /// Its heading, or its number from 1.
    place: String,
}

impl std::fmt::Debug for NamedColumn {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "--column {}={}", self.role.name(), self.place)
    }
}

impl FromStr for NamedColumn {
    type Err = String;

    fn from_str(text: &str) -> Result<NamedColumn, String> {
        let (name, place) = text.split_once('=').unwrap_or_default();
        match ROLES.iter().find(|role| role.0.eq_ignore_ascii_case(name.trim())) {
            Some(&(_, role)) if !place.trim().is_empty() => Ok(NamedColumn { role, place: place.trim().to_owned() }),
            _ => Err(format!(
                "give WHAT=HEADING or WHAT=NUMBER, where WHAT is one of {}",
                ROLES.map(|role| role.0).join(", ")
            )),
        }
    }
}

/// The role of a tag with this name.
pub(super) fn role_of_tag(name: &str, named: &[NamedColumn]) -> Option<Role> {
    let given = named.iter().find(|column| column.place.to_lowercase() == name.to_lowercase());
    given.map(|column| column.role).or_else(|| role_of(name))
}

impl NamedColumn {
    fn find(&self, headings: &[String]) -> Option<usize> {
        let by_heading = headings.iter().position(|heading| heading.to_lowercase() == self.place.to_lowercase());
        by_heading.or_else(|| usize::from(self.place.parse::<u16>().ok()?).checked_sub(1))
    }
}

fn letters(heading: &str) -> String {
    heading.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

/// For a heading such as `Black`, `white_player`, `WhiteElo` or `elo_a`.
fn role_of_side(name: &str) -> Option<Role> {
    let initial = |word: &str| match word {
        "a" | "att" | "b" => Some(Side::Attackers),
        "d" | "def" | "w" => Some(Side::Defenders),
        _ => None,
    };
    let without = |word: &str| name.strip_prefix(word).or(name.strip_suffix(word));
    let rated = ["playerrating", "rating", "elo", "rtg", "glicko"].into_iter().filter_map(without);
    let named = ["", "playername", "player", "name", "username"].into_iter().filter_map(without);
    let rating = rated.filter_map(|rest| side_word(rest).or(initial(rest))).map(Role::Rating);
    rating.chain(named.filter_map(side_word).map(Role::Player)).next()
}

/// The role of a column with this heading, or of a tag with this name.
pub(super) fn role_of(heading: &str) -> Option<Role> {
    let by_name = |name: String| match name.as_str() {
        "moves" | "movelist" | "movetext" | "gamemoves" | "movehistory" | "movesequence" | "notation" | "record"
        | "gamerecord" | "pgn" => Some(Role::Moves),
        "winner" | "winningside" | "winningplayer" | "winningteam" | "winningcolour" | "winningcolor"
        | "winnerside" | "winnername" | "wonby" | "whowon" | "victor" => Some(Role::Outcome(Heading::Winner)),
        "loser" | "losingside" => Some(Role::Outcome(Heading::Loser)),
        "result" | "results" | "outcome" | "gameresult" | "finalresult" => Some(Role::Outcome(Heading::Result)),
        "reason" | "termination" | "ending" | "endedby" | "endreason" | "winreason" | "method" | "how" | "status" => {
            Some(Role::Outcome(Heading::Reason))
        }
        "date" | "dateplayed" | "played" | "playedon" | "playedat" | "gamedate" | "startdate" | "utcdate"
        | "datetime" | "timestamp" | "when" => Some(Role::Date),
        "variant" | "ruleset" => Some(Role::Variant),
        "id" | "no" | "nr" | "number" | "index" | "game" | "gameid" | "gameno" | "gamenumber" | "unnamed0"
        | "plies" | "openingplies" | "scores" | "note" | "check" => Some(Role::Ignored),
        name => role_of_side(name),
    };
    by_name(letters(heading)).or_else(|| by_name(letters(heading.split_once('(')?.0)))
}

/// A heading of a table with a row for each turn, which is one game and not many.
fn heads_turns(heading: &str) -> bool {
    ["turn", "ply", "move", "moveno", "movenumber"].contains(&letters(heading).as_str())
}

pub(super) fn is_heading(cell: &str) -> bool {
    role_of(cell).is_some() || heads_turns(cell)
}

/// Whether a row of words heads games that have cells which no plain list has, such as players' names.
fn has_unknown_header(above: &[Row], games: &[Row]) -> bool {
    let is_name = |cell: &String| cell.contains(char::is_alphabetic) && !holds_moves(cell) && !touches_on_outcome(cell);
    let has_words = |row: &Row| row.cells.len() > 1 && row.cells.iter().all(|cell| !cell.is_empty());
    above.last().zip(games.first()).is_some_and(|(header, game)| {
        has_words(header) && header.cells.len() == game.cells.len() && game.cells.iter().any(is_name)
    })
}

pub(super) struct Columns {
    /// The header's, or 0 if there is none.
    pub line: u64,
    pub headings: Vec<String>,
    /// By column.
    pub roles: Vec<Option<Role>>,
}

impl Columns {
    /// The columns of the table that starts with these rows; none if it is a plain list.
    pub fn find(sample: &[Row], named: &[NamedColumn]) -> Result<Option<Columns>, String> {
        let (above, games) = sample.split_at(sample.iter().position(Row::holds_moves).unwrap_or(sample.len()));
        let fitness = |row: &&Row| {
            let is_named =
                |cell: &String| named.iter().any(|column| column.place.to_lowercase() == cell.to_lowercase());
            // A game with no moves may have `White` for its winner, but has no second heading.
            let known = row.cells.iter().filter(|cell| is_named(cell) || is_heading(cell));
            known.map(|cell| if Outcome::is_told_by(cell) { 1 } else { 2 }).sum::<usize>()
        };
        let header = above.iter().filter(|row| fitness(row) > 1).max_by_key(fitness);
        if header.is_none() && named.is_empty() {
            let cause = "its headings are not known; name them, as in --column moves=HEADING --column winner=HEADING";
            return if has_unknown_header(above, games) { Err(cause.to_owned()) } else { Ok(None) };
        }
        let mut columns = Columns::new(header, named)?;
        if columns.roles.len() > sample.iter().map(|row| row.cells.len()).max().unwrap_or(0) {
            return Err(format!("--column names column {}, and there are not so many", columns.roles.len()));
        }
        let is_named = |role| named.iter().any(|column| column.role == role);
        if !is_named(Role::Moves) && !columns.find_moves(games)? {
            let cause = "it is unclear which column has the moves; name it with --column moves=HEADING";
            return if named.is_empty() { Ok(None) } else { Err(cause.to_owned()) };
        }
        let moves = columns.having(Role::Moves).next();
        if let Some(column) =
            named.iter().find(|column| column.role != Role::Moves && column.find(&columns.headings) == moves)
        {
            return Err(format!("{column:?}: that is the column of the moves"));
        }
        if columns.has_row_per_move(games) {
            return Err("it has a row for each move of several games; join each game's moves in one cell".to_owned());
        }
        if named.is_empty() && columns.is_plain_list(games) {
            return Ok(None);
        }
        columns.check(games).map(|()| Some(columns))
    }

    pub fn new(header: Option<&Row>, named: &[NamedColumn]) -> Result<Columns, String> {
        let headings = header.map_or(Vec::new(), |row| row.cells.clone());
        let is_free = |role: &Role| *role == Role::Ignored || named.iter().all(|column| column.role != *role);
        let mut roles: Vec<_> = headings.iter().map(|heading| role_of(heading).filter(is_free)).collect();
        for column in named {
            let place = column.find(&headings).filter(|&place| headings.is_empty() || place < headings.len());
            let place = place.ok_or_else(|| format!("{column:?}: there is no such column"))?;
            roles.resize(roles.len().max(place + 1), None);
            roles[place] = Some(column.role);
        }
        Ok(Columns { line: header.map_or(0, |row| row.line), headings, roles })
    }

    pub fn having(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(move |&column| self.roles[column] == Some(role))
    }

    /// Goes by the cells, since `Moves` may head their number and `Game` the moves themselves.
    fn find_moves(&mut self, games: &[Row]) -> Result<bool, String> {
        let width = games.iter().map(|row| row.cells.len()).fold(self.roles.len(), usize::max);
        let holding: Vec<usize> =
            (0..width).filter(|&column| games.iter().any(|row| holds_moves(row.cell(column)))).collect();
        let headed: Vec<usize> =
            self.having(Role::Moves).filter(|column| games.is_empty() || holding.contains(column)).collect();
        let moves = match (headed.as_slice(), holding.as_slice()) {
            (&[column], _) | ([], &[column]) => column,
            ([], _) => return Ok(false),
            _ => return Err("two columns have moves; choose one with --column moves=NUMBER".to_owned()),
        };
        self.roles.resize(self.roles.len().max(moves + 1), None);
        self.roles.iter_mut().filter(|role| **role == Some(Role::Moves)).for_each(|role| *role = Some(Role::Ignored));
        self.roles[moves] = Some(Role::Moves);
        Ok(true)
    }

    fn has_outcome(&self) -> bool {
        self.roles.iter().any(|role| matches!(role, Some(Role::Outcome(heading)) if *heading != Heading::Reason))
    }

    /// Whether it numbers both games and moves, as a database's table of moves does.
    fn has_row_per_move(&self, games: &[Row]) -> bool {
        let numbers_games =
            |heading: &String| letters(heading).starts_with("game") && role_of(heading) == Some(Role::Ignored);
        self.headings.iter().any(numbers_games)
            && self.headings.iter().any(|heading| heads_turns(heading))
            && games.iter().all(|row| count_moves(&row.text()) <= 2)
    }

    /// Whether the header adds nothing to a list of turns, or to one of aagenielsen.dk's.
    fn is_plain_list(&self, games: &[Row]) -> bool {
        let moves = self.having(Role::Moves).next().unwrap_or_default();
        let is_counted = |column: usize| {
            let is_other = matches!(self.roles.get(column), Some(Some(Role::Player(_))));
            is_other && games.iter().filter(|row| row.holds_moves()).all(|row| count(row.cell(column)).is_some())
        };
        let has_turns = self.headings.len() == 1 || self.headings.iter().any(|heading| heads_turns(heading));
        (has_turns && !self.has_outcome()) || (moves == 0 && self.roles.len() == 4 && is_counted(1) && is_counted(2))
    }

    fn check(&self, games: &[Row]) -> Result<(), String> {
        for role in Side::ALL.iter().flat_map(|&side| [Role::Player(side), Role::Rating(side)]) {
            if self.having(role).count() > 1 {
                return Err(format!("two columns could be `{0}`; choose one with --column {0}=NUMBER", role.name()));
            }
        }
        // Results under an unknown heading would otherwise leave every game unfinished.
        let holds_results = |&column: &usize| {
            let mut cells = games
                .iter()
                .filter(|row| row.holds_moves())
                .map(|row| row.cell(column))
                .filter(|cell| !is_blank(cell))
                .peekable();
            cells.peek().is_some() && cells.all(Outcome::is_told_by)
        };
        match self.unread().find(holds_results).filter(|_| !self.has_outcome()) {
            Some(column) => Err(format!(
                "column {number}, {}, may hold the results; say so with --column winner={number}, or else --column ignore={number}",
                quote(&self.headings[column]),
                number = column + 1
            )),
            None => Ok(()),
        }
    }

    /// The columns whose headings are not known.
    pub fn unread(&self) -> impl Iterator<Item = usize> {
        (0..self.headings.len()).filter(|&column| self.roles[column].is_none())
    }
}
