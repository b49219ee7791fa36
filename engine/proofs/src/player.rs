//! Playing from a finished proof.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use flate2::read::GzDecoder;
use tafl_engine::{Game, Move, Orientation, Position};
use tafl_files::{Table, Text, whole_number};
use tafl_records::{Error, Result};

use crate::part::MAX_PART_BYTES;
use crate::walk::{Surroundings, walk, winning_move};
use crate::{Claim, INDEX, PROOF};

/// The parts that are kept unpacked hold about this many positions.
const POSITIONS_HELD: usize = 4_000_000;

/// By a position's canonical hash, the folded move and the plies of its win.
#[derive(Default)]
struct Answers(HashMap<u64, (Move, u8)>);

impl Surroundings for Answers {
    /// Another part answers for it, so any length will do here.
    fn cited(&self, _: &Position) -> Option<u8> {
        Some(1)
    }

    /// Of two mirror images the quicker win is kept, so that play never goes round in a circle.
    fn answered(&mut self, position: &Position, mv: Move, plies: u8) {
        let orientation = Orientation::of(position);
        let known = self.0.entry(orientation.key()).or_insert((Move::NONE, u8::MAX));
        if plies <= known.1 {
            *known = (orientation.fold(mv), plies);
        }
    }
}

/// A proof on disk, of which only the parts in play are read.
pub struct StoredProof {
    pub claim: Claim,
    path: PathBuf,
    /// By canonical hash, where each part starts.
    offsets: HashMap<u64, u64>,
    held: Mutex<HashMap<u64, Arc<Answers>>>,
}

impl StoredProof {
    pub fn open(folder: &Path) -> Result<StoredProof> {
        let (claim, index) = (Claim::read(folder)?, folder.join(INDEX));
        if !folder.join(PROOF).exists() {
            return Err(Error::input(folder.display(), "this proof is not finished"));
        }
        let mut table = Table::new(&index, Text::open(&index)?)?;
        let mut offsets = HashMap::new();
        table.find_header(&["position"])?;
        let columns = table.columns(["position", "side_to_move", "offset"])?;
        while table.advance()? {
            let row = || {
                let [position, side, offset] = columns.map(|column| table.cell(column));
                let position = Position::parse(&claim.rules, &position, side.parse()?)?;
                Ok::<_, tafl_engine::Error>((position.canonical_hash(), whole_number("offset", &offset)?))
            };
            let (key, offset) = row().map_err(|cause| table.fault(cause))?;
            offsets.insert(key, offset);
        }
        let proof = StoredProof { claim, path: folder.join(PROOF), offsets, held: Mutex::default() };
        proof
            .part_for(proof.claim.game()?.position())?
            .ok_or_else(|| Error::input(index.display(), "the first position is missing"))?;
        Ok(proof)
    }

    /// A hash of its parts' positions and places.
    pub fn fingerprint(&self) -> String {
        format!("{:016x}", self.offsets.iter().fold(0, |all, (key, offset)| all ^ key.wrapping_mul(2 * offset + 1)))
    }

    fn part_for(&self, position: &Position) -> Result<Option<Arc<Answers>>> {
        let Some(&offset) = self.offsets.get(&position.canonical_hash()) else { return Ok(None) };
        let lock = || self.held.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(part) = lock().get(&offset) {
            return Ok(Some(part.clone()));
        }
        let (mut text, mut answers) = (String::new(), Answers::default());
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::input(self.path.display(), format_args!("it is damaged, or does not match {INDEX}: {cause}"))
        };
        let mut file = File::open(&self.path).map_err(Error::io(&self.path))?;
        file.seek(SeekFrom::Start(offset)).map_err(Error::io(&self.path))?;
        GzDecoder::new(file).take(MAX_PART_BYTES).read_to_string(&mut text).map_err(|error| damaged(&error))?;
        walk(&text, &self.claim.rules, self.claim.winner, &mut answers).map_err(|error| damaged(&error))?;
        let (part, mut held) = (Arc::new(answers), lock());
        if held.values().map(|part| part.0.len() + 1).sum::<usize>() > POSITIONS_HELD {
            held.clear();
        }
        held.insert(offset, part.clone());
        Ok(Some(part))
    }

    /// One game of the proof, against a defence that does not lose at once while it need not.
    pub fn line(&self) -> Result<Vec<Move>> {
        let mut game = self.claim.game()?;
        let start = game.played().len();
        let holds_out = |game: &Game, reply: Move| {
            let mut next = game.position().clone();
            next.make(reply);
            next.ending().is_none() && winning_move(&mut next, &[]).is_none()
        };
        while let Some(&any) = game.legal_moves().first().filter(|_| game.played().len() < start + 256) {
            let reply = || game.legal_moves().into_iter().find(|&reply| holds_out(&game, reply)).unwrap_or(any);
            game.play_unchecked(self.winning_move(&game)?.unwrap_or_else(reply));
        }
        Ok(game.played()[start..].iter().map(|made| made.mv()).collect())
    }

    /// The winner's move, if the game has come by way of the proof. Play stays in a part for as long as that has an answer.
    pub fn winning_move(&self, game: &Game) -> Result<Option<Move>> {
        let (mut position, winner) = (game.start(), self.claim.winner);
        if game.position().side_to_move() != winner || game.ending().is_some() {
            return Ok(None);
        }
        let mut part: Option<Arc<Answers>> = None;
        for made in game.played().iter().map(Some).chain([None]) {
            let is_answered = |part: &Arc<Answers>| {
                position.side_to_move() != winner || part.0.contains_key(&position.canonical_hash())
            };
            if !part.as_ref().is_some_and(is_answered) {
                part = self.part_for(&position)?;
            }
            if let Some(made) = made {
                position.make(made.mv());
            }
        }
        let orientation = Orientation::of(&position);
        let stored = part.and_then(|part| orientation.unfold(part.0.get(&orientation.key())?.0).first().copied());
        Ok(winning_move(&mut position, &[]).or(stored))
    }
}
