//! Checking a finished proof.
//!
//! Every part shows a win within its plies, and may cite only shorter wins. So the winner can always play for a
//! shorter win, and then no position comes up twice: the proof holds under any rule of repetition.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::path::Path;

use flate2::read::MultiGzDecoder;
use tafl_engine::{Position, Side};
use tafl_jobs::{Extent, Job, in_order};
use tafl_records::{Error, Result};

use crate::part::{Heading, MAX_PART_BYTES};
use crate::walk::{Key, Surroundings, shared_key, walk};
use crate::{Claim, PROOF};

/// Parts are checked side by side, about this much at a time.
const BATCH_BYTES: usize = 64 << 20;

/// A proof that holds.
pub struct Checked {
    pub winner: Side,
    pub plies: usize,
    /// Those with the loser to move, in each of which every reply was tried.
    pub positions: u64,
    pub parts: u64,
}

struct Part {
    /// Of its heading, from 1.
    line: u64,
    text: String,
}

/// Each part's position, with its first line and its plies.
type Headings = HashMap<Key, (u64, u8)>;

struct Earlier<'a> {
    headings: &'a Headings,
    line: u64,
}

impl Surroundings for Earlier<'_> {
    fn cited(&self, position: &Position) -> Option<u8> {
        self.headings.get(&shared_key(position)).filter(|(line, _)| *line < self.line).map(|&(_, plies)| plies)
    }
}

struct Parts<R> {
    reader: R,
    lines: u64,
}

impl<R: BufRead> Parts<R> {
    fn next(&mut self) -> std::io::Result<Option<Part>> {
        let mut part = Part { line: self.lines + 1, text: String::new() };
        while self.reader.fill_buf()?.first().is_some_and(|&byte| byte != b'#' || part.text.is_empty()) {
            let room = MAX_PART_BYTES - part.text.len() as u64;
            if (&mut self.reader).take(room).read_line(&mut part.text)? == 0 {
                return Err(std::io::Error::other("a part is at most 1 GB"));
            }
            self.lines += 1;
        }
        Ok((!part.text.is_empty()).then_some(part))
    }
}

/// Whether a proof's file is as it was written, by its checksums. That is far quicker than to [`check`] it.
pub fn check_undamaged(folder: &Path) -> Result<()> {
    let path = folder.join(PROOF);
    let mut text = MultiGzDecoder::new(File::open(&path).map_err(Error::io(&path))?);
    std::io::copy(&mut text, &mut std::io::sink()).map(drop).map_err(|error| {
        Error::input(path.display(), format_args!("it is damaged ({error}); remove it to prove the win again"))
    })
}

/// Verifies that the folder's proof shows what the folder claims. If not, the error says where it fails.
pub fn check(folder: &Path, threads: usize, job: &Job) -> Result<Checked> {
    let (claim, path) = (Claim::read(folder)?, folder.join(PROOF));
    if !path.exists() {
        return Err(Error::input(folder.display(), "this proof is not finished; `tafl solve --out` carries it on"));
    }
    let fails = |line: u64, cause: &dyn std::fmt::Display| {
        Error::input(
            format_args!("{}:{line}", path.display()),
            format_args!("the proof does not hold, in the part that starts here: {cause}"),
        )
    };
    let reader = BufReader::new(MultiGzDecoder::new(File::open(&path).map_err(Error::io(&path))?));
    let mut parts = Parts { reader, lines: 0 };
    let mut headings = Headings::new();
    let mut checked = Checked { winner: claim.winner, plies: 0, positions: 0, parts: 0 };
    let progress = job.begin("parts checked:", 0, Extent::Unknown);
    loop {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES
            && let Some(part) =
                parts.next().map_err(|error| fails(parts.lines + 1, &format_args!("the file is damaged ({error})")))?
        {
            let heading = Heading::parse(part.text.lines().next().unwrap_or_default(), &claim.rules);
            let heading = heading.map_err(|error| fails(part.line, &error))?;
            headings.entry(shared_key(&heading.position)).or_insert((part.line, heading.plies));
            bytes += part.text.len();
            batch.push(part);
        }
        if batch.is_empty() {
            break;
        }
        let verify = |(): &mut (), index: u64| {
            let Part { line, text } = job.check().map(|()| &batch[index as usize])?;
            let mut earlier = Earlier { headings: &headings, line: *line };
            // As a value, a flaw is taken in the order of the parts, whichever thread is first.
            Ok(walk(text, &claim.rules, claim.winner, &mut earlier).map_err(|error| fails(*line, &error)))
        };
        in_order(
            0..batch.len() as u64,
            threads,
            || (),
            verify,
            |positions| {
                checked.positions += positions?;
                checked.parts += 1;
                progress.advance();
                Ok(ControlFlow::Continue(()))
            },
        )?;
    }
    let root = headings.get(&shared_key(claim.game()?.position()));
    let &(line, plies) = root.ok_or_else(|| {
        Error::input(path.display(), "the proof does not hold: no part proves the position of solve.toml")
    })?;
    checked.plies = plies.into();
    if checked.plies > claim.max_plies()? {
        return Err(fails(line, &"the quiet limit could end the game first"));
    }
    Ok(checked)
}
