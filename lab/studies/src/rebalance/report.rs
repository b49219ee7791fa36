//! A search's report, as a page and as text.

use std::fmt;

use tafl_analysis::Interval;
use tafl_engine::{Position, Rules};
use tafl_files::Folder;
use tafl_records::Result;
use tafl_reports::{Axis, Diagram, Estimate, Page, score_text};

use super::findings::{Balance, Proposal, Proposals, file_name};
use super::state::State;
use super::{Aim, CONFIRMATION, flaws};
use crate::comparison::show_levels;

const OTHERS_SHOWN: usize = 15;

impl Balance {
    fn people(&self) -> String {
        self.human_estimate.map_or("-".to_owned(), |score| format!("{:.0}%", 100.0 * score))
    }

    fn row(&self, label: String, link: Option<String>, flaws: &[flaws::Flaw], penalty: Option<f64>) -> Estimate {
        let penalty = penalty.map_or(String::new(), |penalty| format!("{:.0}", 100.0 * penalty));
        let cells = vec![
            score_text(self.score()),
            self.people(),
            self.games.to_string(),
            format!("{:.0}", self.mean_plies),
            kinds(flaws),
            penalty,
        ];
        Estimate { label, link, value: self.score(), cells }
    }
}

fn kinds(flaws: &[flaws::Flaw]) -> String {
    flaws
        .iter()
        .map(|flaw| flaw.kind.to_owned())
        .reduce(|all, kind| format!("{all}, {kind}"))
        .unwrap_or("none".to_owned())
}

impl Proposal {
    fn flaw_sentences(&self) -> Vec<String> {
        let sentence =
            |flaw: &flaws::Flaw| format!("{} That costs it {:.0} points in the ranking.", flaw.text, 100.0 * flaw.cost);
        self.flaws.iter().map(sentence).collect()
    }
}

impl Proposals {
    fn paragraphs(&self) -> Vec<String> {
        let best = &self.candidates[0];
        let strong = format!(
            "In strong play the defenders score {} under {}, and {} with {}.",
            score_text(self.original.score()),
            self.variant,
            score_text(best.balance.score()),
            best.description
        );
        let people = best
            .balance
            .human_estimate
            .map(|_| format!("Between people, expect very roughly {} with that change.", best.balance.people()));
        let path = shlex::try_quote(&best.rules).unwrap_or_default();
        let next = format!(
            "Next: these networks learned only briefly, so check it with tafl study --variant {path} --minutes 10 --out DIR"
        );
        let (is_near, _) = best.balance.fairness(self.aim);
        let next = if is_near {
            next
        } else {
            "Next: search again with more --minutes or less to --keep, and a new --out.".to_owned()
        };
        [Some(strong), people, Some(next)].into_iter().flatten().collect()
    }
}

/// The best of those that learned and were dropped, each as it last ran.
fn also_ran(state: &State) -> Vec<Estimate> {
    let mut rows = Vec::new();
    let mut seen = Vec::from_iter(&state.finalists);
    for (number, round) in state.rounds.iter().enumerate().rev().filter(|(_, round)| round.learning_seconds > 0.0) {
        for (candidate, trial) in state.rebalance.ranking(std::slice::from_ref(round)) {
            if seen.contains(&candidate) {
                continue;
            }
            seen.push(candidate);
            let interval =
                trial.score().zip(trial.effective_games).map(|(score, games)| Interval::wilson(score, games));
            let value = [trial.score(), interval.map(|bounds| bounds.low), interval.map(|bounds| bounds.high)];
            let cells = vec![
                score_text(value),
                (number + 1).to_string(),
                format!("{:.0}", trial.mean_plies),
                kinds(&flaws::of_games(trial)),
            ];
            rows.push(Estimate { label: candidate.words(), link: None, value, cells });
        }
    }
    rows.truncate(OTHERS_SHOWN);
    rows
}

pub(super) fn write(proposals: &Proposals, state: &State, folder: &Folder) -> Result<()> {
    let original = &state.rebalance.rules;
    let candidates = &proposals.candidates;
    let mut page = Page::new(&format!("What would make {} fair?", proposals.variant));
    page.verdict(&candidates[0].variant, &proposals.headline, &proposals.paragraphs());
    page.cautions(&proposals.warnings);

    let name = |index: usize| format!("{}. {}", index + 1, candidates[index].description);
    let finalist = |(index, proposal): (usize, &Proposal)| {
        proposal.balance.row(name(index), Some(file_name(index)), &proposal.flaws, Some(proposal.penalty))
    };
    let mut rows: Vec<Estimate> = candidates.iter().enumerate().map(finalist).collect();
    rows.push(proposals.original.row("the original".to_owned(), None, &proposals.original_flaws, None));
    let note = format!(
        "Measured afresh, in strong play. They rank by their penalty: the points by which they miss 50% {}, plus more for flaws, for the size of the change and for the width of the bar. Each name is a link to its rules file.",
        if proposals.aim == Aim::People { "for people" } else { "there" }
    );
    let columns = ["change", "defenders' score", "people", "games", "plies", "flaws", "penalty"];
    page.estimates("The finalists, best first", &note, &columns, Axis::Score, &rows);

    let start = |rules: &Rules, title| Diagram {
        position: Position::start(rules),
        moves: Vec::new(),
        title,
        caption: Vec::new(),
    };
    let is_new = |(_, proposal): &(usize, &Proposal)| {
        Position::start(&proposal.variant).record() != Position::start(original).record()
    };
    let mut setups: Vec<Diagram> = candidates
        .iter()
        .enumerate()
        .filter(is_new)
        .map(|(index, proposal)| start(&proposal.variant, name(index)))
        .collect();
    if !setups.is_empty() {
        setups.insert(0, start(original, "the original".to_owned()));
        page.diagrams("The set-ups", "A square in a change's name stands for its mirror images too.", &setups);
    }
    let opening = |(index, proposal): (usize, &Proposal)| {
        let mut diagram = proposal.opening.clone()?;
        diagram.caption.insert(0, std::mem::replace(&mut diagram.title, name(index)));
        Some(diagram)
    };
    let openings: Vec<Diagram> = candidates.iter().enumerate().filter_map(opening).collect();
    page.diagrams("How play begins", "Each finalist's commonest opening in strong play.", &openings);

    for (index, proposal) in candidates.iter().enumerate() {
        let comparison = [proposal.comparison.text.clone(), proposal.comparison.why.join(" ")];
        page.paragraphs(&name(index), &[&comparison[..], &proposal.flaw_sentences()].concat());
        show_levels(&mut page, "Against the original, at each level of skill", &proposal.comparison.levels);
        page.rules(&proposal.variant);
    }
    page.link("The finalists' endings, lengths, openings and typical games", &format!("{CONFIRMATION}/{}", Page::FILE));

    let note = format!(
        "The best of the rest, of {} that were tried; race.csv has them all. Each figure is one briefly trained network's, and its bar allows for the games alone.",
        proposals.tried
    );
    let others = also_ran(state);
    if !others.is_empty() {
        page.estimates(
            "Also ran",
            &note,
            &["change", "defenders' score", "last round", "plies", "flaws"],
            Axis::Score,
            &others,
        );
    }
    Ok(folder.write(Page::FILE, page.finish(&proposals.provenance))?)
}

impl fmt::Display for Proposals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut headline = self.headline.clone();
        headline[..1].make_ascii_lowercase();
        writeln!(f, "{}: {headline}.", self.variant)?;
        self.paragraphs().iter().try_for_each(|paragraph| writeln!(f, "{paragraph}"))?;
        writeln!(f, "\n     {:<22} people  games  plies  change", "defenders' score (95%)")?;
        let row = |balance: &Balance| {
            format!(
                "{:<22} {:>6} {:>6} {:>6.0}",
                score_text(balance.score()),
                balance.people(),
                balance.games,
                balance.mean_plies
            )
        };
        for (rank, proposal) in (1..).zip(&self.candidates) {
            writeln!(f, "  {rank}. {}  {}", row(&proposal.balance), proposal.description)?;
            proposal.flaw_sentences().iter().try_for_each(|sentence| writeln!(f, "       {sentence}"))?;
        }
        writeln!(f, "     {}  the original", row(&self.original))?;
        self.original_flaws.iter().try_for_each(|flaw| writeln!(f, "       {}", flaw.text))?;
        writeln!(f)
    }
}
