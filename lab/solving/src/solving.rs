//! Working on a proof's folder, on every core.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tafl_engine::{Game, Position, Side};
use tafl_files::{Folder, Table, Text, read_text, to_csv};
use tafl_jobs::{Extent, Job, Progress, in_order};
use tafl_proofs::{Checked, Claim, PROOF};
use tafl_prover::CostScale;
use tafl_records::{Error, Result, Shard};

use crate::Effort;
use crate::examiner::{Examiner, Finding};
use crate::finish::write_proof;
use crate::guide::Apprentice;
use crate::journal::{self, Journal, WORK};
use crate::tree::{HOPELESS, Task, Tree};

const OPEN: &str = "open.csv";
const STANDING: &str = "progress.json";
const MAX_OPEN_LISTED: usize = 100_000;
/// The tree is held in memory, at about 25 bytes a move.
const MAX_EDGES: usize = 40_000_000;
const SAVE_EVERY: Duration = Duration::from_secs(2);

/// What to prove, and for how long.
pub struct Solving {
    pub game: Game,
    /// Without it, the folder's, or else the side that the engine favours.
    pub winner: Option<Side>,
    pub effort: Effort,
    pub max_plies: usize,
    pub seconds: Option<f64>,
    pub threads: usize,
    /// Work only on this share of the open positions, beside other processes.
    pub shard: Option<Shard>,
}

/// How far a proof has come.
#[derive(Clone, Serialize, Deserialize)]
pub struct Standing {
    /// Whose win it is to show.
    pub claimed_winner: Side,
    /// The length of the win, once it is proved.
    pub plies: Option<usize>,
    /// The parts that are proved, and the positions that they have a line for.
    pub parts: u64,
    pub positions: u64,
    /// How many positions the present plan needs that have not been tried.
    pub open_positions: usize,
    /// The winner's expected score against the best defence that is still open.
    pub hardest_score: Option<f64>,
    /// In place of that, what a guide expects the open positions to take.
    #[serde(default)]
    pub expected_nodes: Option<f64>,
    /// Whether nothing is left to try.
    pub is_stuck: bool,
    /// Over all calls and threads.
    pub nodes: u64,
    pub thread_seconds: f64,
}

impl Standing {
    fn in_brief(&self) -> String {
        let outlook = match (self.hardest_score, self.expected_nodes) {
            (Some(score), _) => format!("; in the hardest line left, the winner expects {:.1}%", 100.0 * score),
            (_, Some(nodes)) => {
                format!("; {:.0} million nodes done, and {:.0} million foreseen", self.nodes as f64 / 1e6, nodes / 1e6)
            }
            _ => String::new(),
        };
        format!("{} parts, with {} positions{outlook}", self.parts, self.positions)
    }
}

#[derive(Default, Serialize)]
struct OpenRow {
    position: String,
    side_to_move: Option<Side>,
}

struct Shared {
    tree: Tree,
    journal: Journal,
    /// The positions to prove, in turn.
    roots: Vec<Position>,
    saved: Instant,
    has_failed: bool,
}

struct Team<'a> {
    shared: Mutex<Shared>,
    learned: Condvar,
    apprentice: Option<Apprentice>,
    max_plies: usize,
    progress: &'a dyn Progress,
    started: Instant,
}

fn standing(tree: &Tree, root: &Position, open_positions: usize) -> Standing {
    let (key, totals) = (root.canonical_hash(), &tree.totals);
    let odds = tree.odds(key).filter(|_| tree.plies(key).is_none());
    Standing {
        claimed_winner: tree.winner,
        plies: tree.plies(key),
        parts: totals.parts,
        positions: totals.positions,
        open_positions,
        hardest_score: odds
            .filter(|_| !tree.is_by_cost())
            .map(|odds| (1e4 / (1.0 + f64::from(-odds).exp())).round() / 1e4),
        expected_nodes: odds
            .filter(|&odds| tree.is_by_cost() && odds >= HOPELESS)
            .map(|odds| CostScale::nodes(odds).round().into()),
        is_stuck: odds.is_some_and(|odds| odds < HOPELESS),
        nodes: totals.nodes,
        thread_seconds: totals.seconds.round(),
    }
}

impl Team<'_> {
    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits while the only positions that matter are with other threads.
    fn take_task(&self, examiner: &Examiner) -> Option<Task> {
        let mut shared = self.lock();
        loop {
            let Shared { tree, roots, has_failed, .. } = &mut *shared;
            if examiner.is_out_of_time() || *has_failed {
                return None;
            }
            let mut index = 0;
            while let Some(root) = roots.get(index) {
                if let Some(task) = tree.next_task(root, self.max_plies) {
                    tree.busy.insert(task.position.canonical_hash());
                    return Some(task);
                }
                let key = root.canonical_hash();
                match tree.plies(key).is_some() || tree.odds(key).is_some_and(|odds| odds < HOPELESS) {
                    true => _ = roots.remove(index),
                    false => index += 1,
                }
            }
            if roots.is_empty() || tree.busy.is_empty() {
                return None;
            }
            shared =
                self.learned.wait_timeout(shared, Duration::from_millis(100)).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn work(&self, examiner: &mut Examiner) -> Result<()> {
        while let Some(Task { position, ply, listed }) = self.take_task(examiner) {
            let started = Instant::now();
            self.apprentice.iter().for_each(|apprentice| examiner.follow(apprentice.guide()));
            let finding = examiner.examine(&position, self.max_plies.saturating_sub(ply), listed);
            if matches!(finding, Some(Finding::Split { .. })) && position.side_to_move() == examiner.winner {
                self.apprentice.iter().try_for_each(|apprentice| apprentice.study(&position, started.elapsed()))?;
            }
            let mut shared = self.lock();
            shared.tree.busy.remove(&position.canonical_hash());
            if let Some(finding) = finding {
                let nodes = std::mem::take(&mut examiner.nodes);
                let entry = shared.journal.add(&position, finding, nodes, started.elapsed().as_secs_f32())?;
                shared.tree.learn(entry)?;
            }
            if shared.saved.elapsed() > SAVE_EVERY {
                self.apprentice.iter().try_for_each(Apprentice::save)?;
                shared.saved = shared.journal.save().map(|()| Instant::now())?;
                let standing = standing(&shared.tree, shared.roots.first().unwrap_or(&position), 0);
                self.progress.update(self.started.elapsed().as_secs(), standing.in_brief());
            }
            if shared.tree.totals.edges > MAX_EDGES {
                return Err(Error::Input(format!(
                    "the tree of hard positions has its limit of {MAX_EDGES} moves; prove a later position, or start again with more --nodes"
                )));
            }
            self.learned.notify_all();
        }
        Ok(())
    }
}

impl Solving {
    /// The folder's claim, which is written if it is new.
    pub fn claim(&self, folder: &Folder) -> Result<Claim> {
        if !folder.file(Claim::FILE).exists() {
            let claim = Claim::new(&self.game, self.winner.unwrap_or_else(|| self.effort.favourite(&self.game)));
            return Ok(folder.write_toml(Claim::FILE, &claim).map(|()| claim)?);
        }
        let claim = Claim::read(folder.path())?;
        self.check_claim(&claim, folder.path()).map(|()| claim)
    }

    fn check_claim(&self, claim: &Claim, folder: &Path) -> Result<()> {
        if *claim == Claim::new(&self.game, self.winner.unwrap_or(claim.winner)) {
            return Ok(());
        }
        let cause = format_args!(
            "the earlier work here is to show that {claim}; repeat its settings to carry on, or choose another --out"
        );
        Err(Error::input(folder.display(), cause))
    }

    /// Locks the folder, once the position is known to be one that a stored proof can start from.
    pub fn folder(&self, out: &Path) -> Result<Folder> {
        Claim::new(&self.game, Side::Attackers).game()?;
        Ok(Folder::claim(out, Claim::FILE)?)
    }

    /// Works until the proof is finished, the time is up or nothing is left to try.
    pub fn run(&self, out: &Path, job: &Job) -> Result<Standing> {
        match self.shard {
            Some(shard) => self.run_shard(out, shard, job),
            None => self.run_whole(&self.folder(out)?, job),
        }
    }

    fn run_whole(&self, folder: &Folder, job: &Job) -> Result<Standing> {
        let (claim, root) = (self.claim(folder)?, self.game.position());
        if folder.file(PROOF).exists() {
            tidy(folder);
            return self.finished(folder.path(), job);
        }
        let (tree, has_time_left) = self.work(folder.path(), &claim, "main", vec![root.clone()], job)?;
        let open = tree.open_positions(root, MAX_OPEN_LISTED);
        let mut standing = standing(&tree, root, open.len());
        standing.is_stuck |= standing.plies.is_none() && has_time_left;
        let save = |standing: &Standing| folder.write(STANDING, format!("{:#}\n", serde_json::json!(standing)));
        let row =
            |position: &Position| OpenRow { position: position.record(), side_to_move: Some(position.side_to_move()) };
        folder.write(OPEN, to_csv(open.iter().map(row))?)?;
        save(&standing)?;
        job.check()?;
        if let Some(plies) = standing.plies {
            if plies > claim.max_plies()? {
                let cause = format!(
                    "the win that was found may take {plies} plies, which is too long; try a smaller --max-plies, in another folder"
                );
                return Err(Error::input(folder.path().display(), cause));
            }
            (standing.parts, standing.positions) = write_proof(&tree, root, folder, job)?;
            save(&standing)?;
            tidy(folder);
        }
        Ok(standing)
    }

    fn run_shard(&self, out: &Path, shard: Shard, job: &Job) -> Result<Standing> {
        let path = out.join(OPEN);
        if !path.exists() && !out.join(PROOF).exists() {
            return Err(Error::input(
                "--shard",
                "first give the command without this flag, which lists the open positions",
            ));
        }
        let claim = Claim::read(out)?;
        self.check_claim(&claim, out)?;
        if out.join(PROOF).exists() {
            return self.finished(out, job);
        }
        let mut table = Table::new(&path, Text::open(&path)?)?;
        let mut roots = Vec::new();
        let mut row = 0;
        table.find_header(&["position"])?;
        let columns = table.columns(["position", "side_to_move"])?;
        while table.advance()? {
            let [position, side] = columns.map(|column| table.cell(column));
            let position = side.parse().and_then(|side| Position::parse(&claim.rules, &position, side));
            roots.extend(Some(position.map_err(|cause| table.fault(cause))?).filter(|_| shard.holds(row)));
            row += 1;
        }
        // The hardest come first in the list, and would hold up all the others.
        roots.reverse();
        let (mut tree, _) = self.work(out, &claim, &format!("shard-{}", shard.index()), roots, job)?;
        let root = self.game.position();
        tree.back_up_all(root);
        let standing = standing(&tree, root, tree.open_positions(root, MAX_OPEN_LISTED).len());
        // Only the whole command writes the proof.
        job.check().map(|()| Standing { plies: None, ..standing })
    }

    /// It also says whether it stopped for want of anything to do.
    fn work(&self, out: &Path, claim: &Claim, name: &str, roots: Vec<Position>, job: &Job) -> Result<(Tree, bool)> {
        let journal = Journal::open(out, name)?;
        let mut tree = Tree::new(&claim.rules, claim.winner, self.effort.reach());
        journal::read_all(out, |entry| tree.learn(entry))?;
        tree.back_up_all(self.game.position());
        let progress = job.begin("proving", 0, self.seconds.map_or(Extent::Unknown, Extent::Seconds));
        let started = Instant::now();
        let deadline = self.seconds.map(|seconds| started + Duration::from_secs_f64(seconds));
        let (guide, max_plies) = (self.effort.guide.as_ref(), self.max_plies.min(claim.max_plies()?));
        let team = Team {
            shared: Mutex::new(Shared { tree, journal, roots, saved: started, has_failed: false }),
            learned: Condvar::new(),
            apprentice: guide
                .map(|guide| Apprentice::open(guide, &out.join(WORK), name, self.game.position(), max_plies)),
            max_plies,
            progress: &*progress,
            started,
        };
        let outcome = in_order(
            0..self.threads as u64,
            self.threads,
            || Examiner::new(&claim.rules, claim.winner, &self.effort, deadline, job),
            |examiner, _| team.work(examiner).inspect_err(|_| team.lock().has_failed = true),
            |()| Ok(ControlFlow::Continue(())),
        );
        let Shared { mut tree, mut journal, .. } = team.shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        journal.save().and(outcome)?;
        tree.back_up_all(self.game.position());
        Ok((tree, job.check().is_ok() && deadline.is_none_or(|deadline| Instant::now() < deadline)))
    }

    /// Without the file that says how it stands, the proof is checked to find out.
    fn finished(&self, folder: &Path, job: &Job) -> Result<Standing> {
        tafl_proofs::check_undamaged(folder)?;
        let stored =
            read_text(&folder.join(STANDING)).ok().and_then(|text| serde_json::from_str::<Standing>(&text).ok());
        if let Some(standing) = stored.filter(|standing| standing.plies.is_some()) {
            return Ok(standing);
        }
        let Checked { winner, plies, positions, parts } = tafl_proofs::check(folder, self.threads, job)?;
        let tree = Tree::new(self.game.rules(), winner, None);
        Ok(Standing { plies: Some(plies), parts, positions, ..standing(&tree, self.game.position(), 0) })
    }
}

/// The proof needs none of this, so it does no harm if some stays.
fn tidy(folder: &Folder) {
    let _ = std::fs::remove_file(folder.file(OPEN));
    let _ = std::fs::remove_dir_all(folder.file(WORK));
}
