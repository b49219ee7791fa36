//! Pieces on a board as a user wrote them, before any rules have checked them.

use std::{fmt, str::FromStr};

use crate::error::fail;
use crate::square::{MAX_SIZE, MIN_SIZE};
use crate::{Error, Piece, Square};

type Row = Vec<Option<Piece>>;

/// A square board of a playable size. It prints as a position record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    /// Rank 1 first.
    ranks: Vec<Row>,
}

impl Layout {
    pub fn from_fn(size: u8, piece_on: impl Fn(Square) -> Option<Piece>) -> Layout {
        let row = |rank| (1..=size).map(|file| piece_on(Square::new(file, rank))).collect();
        Layout { ranks: (1..=size).map(row).collect() }
    }

    pub fn size(&self) -> u8 {
        self.ranks.len() as u8
    }

    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        self.ranks[usize::from(square.rank()) - 1][usize::from(square.file()) - 1]
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        Square::all(self.size()).filter_map(|square| Some((square, self.piece_on(square)?)))
    }

    pub fn count(&self, piece: Piece) -> usize {
        self.pieces().filter(|&(_, found)| found == piece).count()
    }

    pub fn upside_down(mut self) -> Layout {
        self.ranks.reverse();
        self
    }

    /// One line a rank, the top rank first.
    pub fn diagram(&self) -> String {
        let letter = |piece: &Option<Piece>| piece.map_or('.', Piece::letter).to_string();
        self.ranks.iter().rev().map(|row| row.iter().map(letter).collect::<Vec<_>>().join(" ") + "\n").collect()
    }
}

fn read_row(text: &str) -> Result<Row, Error> {
    let mut row = Row::new();
    let mut symbols = text.chars().filter(|symbol| !symbol.is_whitespace()).peekable();
    while let Some(symbol) = symbols.next() {
        match symbol {
            't' => row.push(Some(Piece::Attacker)),
            'T' => row.push(Some(Piece::Defender)),
            'K' => row.push(Some(Piece::King)),
            '.' => row.push(None),
            '1'..='9' => {
                let digit = |symbol: char| symbol as usize - '0' as usize;
                let ones = symbols.next_if(char::is_ascii_digit);
                let run = ones.map_or(digit(symbol), |ones| 10 * digit(symbol) + digit(ones));
                row.resize(row.len() + run, None);
            }
            'c' | 'n' | 'm' | 'g' | 'k' | 'C' | 'N' | 'M' | 'G' => fail!(
                "`{symbol}` is one of OpenTafl's special pieces, which are not supported; \
                 the pieces are t (attacker), T (defender) and K (king)"
            ),
            _ => fail!("`{}` is not t (attacker), T (defender), K (king), `.` or a number", symbol.escape_debug()),
        }
        if row.len() > usize::from(MAX_SIZE) {
            fail!("it has more than {MAX_SIZE} squares");
        }
    }
    Ok(row)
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
        let read_rank = |(rank, text): (usize, &str)| match read_row(text) {
            Ok(row) if row.len() == size => Ok(row),
            Ok(row) => {
                fail!("rank {rank} has {} squares, but the board has {size} ranks", row.len())
            }
            Err(error) => Err(error.at(format_args!("rank {rank}"))),
        };
        Ok(Layout { ranks: (1..).zip(rows).map(read_rank).collect::<Result<_, _>>()? })
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in &self.ranks {
            f.write_str("/")?;
            for run in row.chunk_by(|a, b| a.is_none() && b.is_none()) {
                match run[0] {
                    Some(piece) => write!(f, "{}", piece.letter())?,
                    None => write!(f, "{}", run.len())?,
                }
            }
        }
        f.write_str("/")
    }
}
