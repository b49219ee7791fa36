//! Writing a proved tree out as one file, without the parts that it did not need.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use tafl_engine::{Orientation, Position};
use tafl_files::{Folder, to_csv, write_atomically_by};
use tafl_jobs::Job;
use tafl_proofs::{INDEX, IndexRow, PROOF, PartWriter, Sequel};
use tafl_records::Result;

use crate::tree::{Edge, Tree, Work, after};

struct Writer<'a> {
    tree: &'a Tree,
    folder: &'a Path,
    out: &'a mut dyn Write,
    offset: u64,
    written: HashSet<u64>,
    index: Vec<IndexRow>,
    positions: u64,
    job: &'a Job,
}

impl Writer<'_> {
    /// Writes the parts that a proved position cites, and then its own.
    fn write(&mut self, position: &Position) -> io::Result<()> {
        let (tree, key) = (self.tree, position.canonical_hash());
        if !self.written.insert(key) {
            return Ok(());
        }
        self.job.check().map_err(io::Error::other)?;
        let node = &tree.nodes[&key];
        let bytes = match &node.work {
            Work::Part(part) => {
                let damaged = || io::Error::other("a part has just been damaged; give the command again");
                self.positions += part.positions;
                self.out.write_all(&part.read(self.folder).ok_or_else(damaged)?).map(|()| part.bytes)?
            }
            Work::Split { edges, .. } => {
                let mut part = PartWriter::new(position, node.plies.unwrap_or_default());
                match node.choice.map(|choice| &edges[choice]) {
                    Some(edge) => {
                        part.winners_turn(Sequel::Move(Orientation::of(position).unfold(edge.mv)[0]));
                        let next = after(position, edge);
                        match &tree.nodes[&edge.key].work {
                            Work::Split { edges, .. } if next.side_to_move() != tree.winner => {
                                self.cite(&next, edges, &mut part)?
                            }
                            _ => {
                                part.winners_turn(Sequel::Cited);
                                self.write(&next)?;
                            }
                        }
                    }
                    None => self.cite(position, edges, &mut part)?,
                }
                let (bytes, positions) = part.finish();
                self.positions += positions;
                self.out.write_all(&bytes).map(|()| bytes.len() as u64)?
            }
        };
        self.index.push(IndexRow {
            position: position.record(),
            side_to_move: Some(position.side_to_move()),
            offset: self.offset,
        });
        self.offset += bytes;
        Ok(())
    }

    fn cite(&mut self, position: &Position, replies: &[Edge], part: &mut PartWriter) -> io::Result<()> {
        let orientation = Orientation::of(position);
        part.answers(replies.iter().flat_map(|edge| orientation.unfold(edge.mv)).map(|reply| (reply, Sequel::Cited)));
        replies.iter().try_for_each(|edge| self.write(&after(position, edge)))
    }
}

/// Gives how many parts and positions the proof has. The proof's file comes last, so a folder that has it is finished.
pub(crate) fn write_proof(tree: &Tree, root: &Position, folder: &Folder, job: &Job) -> Result<(u64, u64)> {
    let mut size = (0, 0);
    let written = write_atomically_by(&folder.file(PROOF), |out| {
        let mut writer = Writer {
            tree,
            folder: folder.path(),
            out,
            offset: 0,
            written: HashSet::new(),
            index: Vec::new(),
            positions: 0,
            job,
        };
        writer.write(root)?;
        size = (writer.index.len() as u64, writer.positions);
        to_csv(writer.index).and_then(|index| folder.write(INDEX, index)).map_err(io::Error::other)
    });
    job.check().and(written.map_err(Into::into)).map(|()| size)
}
