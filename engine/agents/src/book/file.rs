//! A book on disk, as `docs/development/formats.md` describes it.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tafl_engine::{Error, Move, Rules, Side};
use xxhash_rust::xxh3::xxh3_64;

use super::{Book, BookMove};

const MAGIC: &str = "tafl book ";
const FORMAT: u32 = 1;
const NO_SCORE: u16 = u16::MAX;
const SCORE_SCALE: f64 = 65_534.0;
const MAX_BYTES: u64 = 1 << 30;

pub(super) type Row = [u8; 43];

#[derive(Serialize, Deserialize)]
struct Header {
    rules: String,
    origin: String,
}

fn field<const N: usize>(row: &Row, at: usize) -> [u8; N] {
    std::array::from_fn(|index| row[at + index])
}

pub(super) fn key(row: &Row) -> u64 {
    u64::from_le_bytes(field(row, 0))
}

pub(super) fn decode(row: &Row) -> BookMove {
    let word = |at| u16::from_le_bytes(field(row, at));
    let score = |at| (word(at) != NO_SCORE).then(|| f64::from(word(at)) / SCORE_SCALE);
    BookMove {
        mv: Move::from_bits(word(8)),
        merit: score(10),
        searched: score(12),
        value: score(14),
        depth: row[16],
        proof: Side::ALL.get(usize::from(row[17].wrapping_sub(1))).map(|&winner| (winner, row[18])),
        games: std::array::from_fn(|winner| u32::from_le_bytes(field(row, 19 + 4 * winner))),
        squared_copies: u64::from_le_bytes(field(row, 35)),
    }
}

fn encode(key: u64, entry: &BookMove, bytes: &mut Vec<u8>) {
    let score =
        |score: Option<f64>| score.map_or(NO_SCORE, |score| (score.clamp(0.0, 1.0) * SCORE_SCALE).round() as u16);
    let words = [entry.mv.to_bits(), score(entry.merit), score(entry.searched), score(entry.value)];
    let (winner, plies) = entry.proof.map_or((0, 0), |(winner, plies)| (winner as u8 + 1, plies));
    bytes.extend(key.to_le_bytes());
    bytes.extend(words.map(u16::to_le_bytes).as_flattened());
    bytes.extend([entry.depth, winner, plies]);
    bytes.extend(entry.games.map(u32::to_le_bytes).as_flattened());
    bytes.extend(entry.squared_copies.to_le_bytes());
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("it is damaged ({cause}); restore it, or build it again"))
}

impl Book {
    /// The most moves that a book may hold.
    #[doc(hidden)]
    pub const MAX_MOVES: usize = 20_000_000;

    /// A book of these positions' moves, best first, each known and turned as its
    /// [`Orientation`](tafl_engine::Orientation) says.
    #[doc(hidden)]
    pub fn new(rules: &Rules, origin: String, mut positions: Vec<(u64, Vec<BookMove>)>) -> Book {
        positions.sort_unstable_by_key(|position| position.0);
        Book::from_sorted(rules, origin, positions)
    }

    /// The same for positions that come in the order of their keys, and need not all be held at once.
    #[doc(hidden)]
    pub fn from_sorted(
        rules: &Rules,
        origin: String,
        positions: impl IntoIterator<Item = (u64, Vec<BookMove>)>,
    ) -> Book {
        let header = serde_json::json!(Header { rules: rules.to_toml(), origin: origin.clone() });
        let mut bytes = format!("{MAGIC}{FORMAT}\n{header}\n").into_bytes();
        let first_row = bytes.len();
        for (key, moves) in positions {
            moves.iter().for_each(|entry| encode(key, entry, &mut bytes));
        }
        let rows = first_row..bytes.len();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        Book { rules: rules.clone(), origin, bytes: bytes.into(), rows }
    }

    /// Reads a book file. Errors name it.
    pub fn load(path: &Path) -> Result<Book, Error> {
        let read = || {
            let file = std::fs::File::open(path)?;
            let length = file.metadata()?.len();
            if length > MAX_BYTES {
                return Err(std::io::Error::other("a book is at most 1 GB"));
            }
            // A device or a pipe has no length, and may have no end.
            let mut bytes = Vec::with_capacity(length as usize);
            file.take(length).read_to_end(&mut bytes).map(|_| bytes)
        };
        let book = read().map_err(|error| Error::new(error.to_string())).and_then(Book::from_bytes);
        book.map_err(|error| error.at(format_args!("book {}", path.display())))
    }

    /// Reads the contents of a book file.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Book, Error> {
        let bytes = bytes.into();
        let rest = bytes.strip_prefix(MAGIC.as_bytes()).ok_or_else(|| Error::new("it is not a tafl book"))?;
        let (body, checksum) = rest.split_last_chunk::<8>().ok_or_else(|| damaged("it is cut short"))?;
        let mut parts = body.splitn(3, |&byte| byte == b'\n');
        let [format, header, rows] = std::array::from_fn(|_| parts.next().unwrap_or_default());
        Error::check_format(String::from_utf8_lossy(format).parse().map_err(damaged)?, FORMAT)?;
        let end = bytes.len() - checksum.len();
        // A fuzzer could never get past the checksum to what lies behind it.
        if xxh3_64(&bytes[..end]).to_le_bytes() != *checksum && !cfg!(fuzzing) {
            return Err(damaged("its checksum is wrong"));
        }
        let Header { rules, origin } = serde_json::from_slice(header).map_err(damaged)?;
        let rows = end - rows.len()..end;
        Ok(Book { rules: Rules::from_toml(&rules)?, origin, bytes, rows })
    }

    /// The contents of its file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A hash of it, by which a run records the book that played.
    pub fn fingerprint(&self) -> String {
        self.bytes[self.rows.end..].iter().rev().map(|byte| format!("{byte:02x}")).collect()
    }
}
