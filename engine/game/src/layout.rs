//! Pieces on a board as a user wrote them, before any rules have checked them.

use std::{fmt, str::FromStr};

use crate::error::fail;
use crate::kind::Taflman;
use crate::square::{MAX_SIZE, MIN_SIZE};
use crate::{Error, Piece, Square};

type Row = Vec<Option<Taflman>>;

/// In a position record, it follows the letter of a piece that is to move again.
const BERSERKER: char = '!';

/// A square board of a playable size. It prints as a position record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    /// Rank 1 first.
    ranks: Vec<Row>,
    pub berserker: Option<Square>,
}

impl Layout {
    pub fn from_fn(size: u8, piece_on: impl Fn(Square) -> Option<Taflman>, berserker: Option<Square>) -> Layout {
        let row = |rank| (1..=size).map(|file| piece_on(Square::new(file, rank))).collect();
        Layout { ranks: (1..=size).map(row).collect(), berserker }
    }

    pub fn size(&self) -> u8 {
        self.ranks.len() as u8
    }

    pub fn piece_on(&self, square: Square) -> Option<Taflman> {
        self.ranks[usize::from(square.rank()) - 1][usize::from(square.file()) - 1]
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Square, Taflman)> {
        Square::all(self.size()).filter_map(|square| Some((square, self.piece_on(square)?)))
    }

    pub fn count(&self, piece: Piece) -> usize {
        self.pieces().filter(|&(_, found)| found.piece() == piece).count()
    }

    pub fn upside_down(mut self) -> Layout {
        self.ranks.reverse();
        self
    }

    /// One line a rank, the top rank first.
    pub fn diagram(&self) -> String {
        let letter = |piece: &Option<Taflman>| piece.map_or('.', Taflman::letter).to_string();
        self.ranks.iter().rev().map(|row| row.iter().map(letter).collect::<Vec<_>>().join(" ") + "\n").collect()
    }
}

/// A rank, and the files of the pieces that are marked as berserk.
fn read_row(text: &str) -> Result<(Row, Vec<u8>), Error> {
    let (mut row, mut marked) = (Row::new(), Vec::new());
    let mut symbols = text.chars().filter(|symbol| !symbol.is_whitespace()).peekable();
    while let Some(symbol) = symbols.next() {
        match symbol {
            '.' => row.push(None),
            '1'..='9' => {
                let digit = |symbol: char| symbol as usize - '0' as usize;
                let ones = symbols.next_if(char::is_ascii_digit);
                let run = ones.map_or(digit(symbol), |ones| 10 * digit(symbol) + digit(ones));
                row.resize(row.len() + run, None);
            }
            BERSERKER if matches!(row.last(), Some(Some(_))) => marked.push(row.len() as u8),
            BERSERKER => fail!("`{BERSERKER}` goes straight after the letter of the piece that is berserk"),
            'k' => fail!("`k` would be a king of the attackers, who have none; the defenders' king is K"),
            _ => match Taflman::all().find(|man| man.letter() == symbol) {
                Some(man) => row.push(Some(man)),
                None => fail!(
                    "`{}` is not t (attacker), T (defender), K (king), a special man (c, n, m, g), `.` or a number",
                    symbol.escape_debug()
                ),
            },
        }
        if row.len() > usize::from(MAX_SIZE) {
            fail!("it has more than {MAX_SIZE} squares");
        }
    }
    Ok((row, marked))
}

impl FromStr for Layout {
    type Err = Error;

    /// Reads a position record, or a diagram with the top rank first.
    fn from_str(text: &str) -> Result<Layout, Error> {
        let rows: Vec<&str> = if text.contains('/') {
            text.trim().trim_matches('/').split('/').collect()
        } else {
            text.lines().rev().filter(|line| !line.trim().is_empty()).collect()
        };
        let size = rows.len();
        if size.is_multiple_of(2) || !(usize::from(MIN_SIZE)..=usize::from(MAX_SIZE)).contains(&size) {
            fail!("a board has an odd number of ranks, from {MIN_SIZE} to {MAX_SIZE}, and this has {size}");
        }
        let mut berserkers = Vec::new();
        let read_rank = |(rank, text): (u8, &str)| {
            let (row, marked) = read_row(text).map_err(|error| error.at(format_args!("rank {rank}")))?;
            if row.len() != size {
                fail!("rank {rank} has {} squares, but the board has {size} ranks", row.len());
            }
            berserkers.extend(marked.into_iter().map(|file| Square::new(file, rank)));
            Ok(row)
        };
        let ranks = (1..).zip(rows).map(read_rank).collect::<Result<_, _>>()?;
        if berserkers.len() > 1 {
            fail!("`{BERSERKER}` marks the one piece that is berserk, and this has {}", berserkers.len());
        }
        Ok(Layout { ranks, berserker: berserkers.pop() })
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (rank, row) in (1..).zip(&self.ranks) {
            f.write_str("/")?;
            let mut file = 0;
            for run in row.chunk_by(|a, b| a.is_none() && b.is_none()) {
                file += run.len() as u8;
                match run[0] {
                    Some(piece) => write!(f, "{}", piece.letter())?,
                    None => write!(f, "{}", run.len())?,
                }
                if self.berserker == Some(Square::new(file, rank)) {
                    write!(f, "{BERSERKER}")?;
                }
            }
        }
        f.write_str("/")
    }
}
