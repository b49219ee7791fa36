//! Which mixtures of the factors' levels are cells, and what to call them.

use serde::{Deserialize, Serialize};

use super::Experiment;

/// A job array of this size is within Slurm's default limit.
pub(super) const MAX_CELLS: usize = 1000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Design {
    #[default]
    Full,
    /// A baseline of each factor's first level, and each other level alone.
    #[serde(alias = "one_at_a_time")]
    OneAtATime,
}

impl Design {
    /// Whether every level of this factor meets every cell.
    fn crosses(self, factor: &str) -> bool {
        self == Design::Full || ["variant", "agent", "seed"].contains(&factor)
    }

    /// Each cell's level of each factor, which is given with its number of levels. The first factor changes slowest.
    pub fn lay_out(self, factors: &[(&str, usize)]) -> Result<Vec<Vec<usize>>, String> {
        let (crossed, alone): (Vec<_>, Vec<_>) = factors.iter().partition(|(name, _)| self.crosses(name));
        let changes: usize = alone.iter().map(|(_, levels): &&(&str, usize)| levels - 1).sum();
        let count = crossed.iter().fold(changes + 1, |count, (_, levels)| count.saturating_mul(*levels));
        if count > MAX_CELLS {
            let cure = if self == Design::Full { "; design = \"one-at-a-time\" tries each change alone" } else { "" };
            return Err(format!("the grid has {count} cells, and may have {MAX_CELLS}{cure}"));
        }
        let change =
            |row: &[usize]| row.iter().zip(factors).position(|(&level, (name, _))| level > 0 && !self.crosses(name));
        let mut rows = vec![Vec::new()];
        for &(name, levels) in factors {
            let grow = |row: &Vec<usize>| -> Vec<Vec<usize>> {
                let levels = if self.crosses(name) || change(row).is_none() { levels } else { 1 };
                (0..levels).map(|level| [row, &[level][..]].concat()).collect()
            };
            rows = rows.iter().flat_map(grow).collect();
        }
        rows.sort_by_key(|row| (row[0], change(row)));
        Ok(rows)
    }
}

impl Experiment {
    /// What sets each cell apart from the rest, but for the factor that is left out.
    pub(super) fn labels(&self, left_out: Option<&str>) -> Vec<String> {
        let first = &self.cells[0].levels;
        let is_varied = |&factor: &usize| self.cells.iter().any(|cell| cell.levels[factor] != first[factor]);
        let varied: Vec<usize> = (0..self.factors.len()).filter(is_varied).collect();
        let label = |levels: &[String]| {
            let is_change =
                |&factor: &usize| !self.design.crosses(&self.factors[factor]) && levels[factor] != first[factor];
            let is_shown = |factor: &&usize| {
                let name = self.factors[**factor].as_str();
                left_out != Some(name) && (self.design.crosses(name) || is_change(factor))
            };
            let part = |&factor: &usize| match factor {
                0 => levels[0].clone(),
                _ => format!("{}={}", self.factors[factor], levels[factor]),
            };
            let mut parts: Vec<String> = varied.iter().filter(is_shown).map(part).collect();
            if self.design == Design::OneAtATime && !varied.iter().any(is_change) {
                parts.insert(usize::from(varied.first() == Some(&0)), "baseline".to_owned());
            }
            if parts.is_empty() { part(&0) } else { parts.join(" ") }
        };
        self.cells.iter().map(|cell| label(&cell.levels)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_change_alone_meets_every_seed() {
        let factors = [("variant", 1), ("first", 2), ("seed", 2), ("king.armed", 3)];
        let rows = Design::OneAtATime.lay_out(&factors).unwrap();
        let written: Vec<String> = rows.iter().map(|row| row.iter().map(usize::to_string).collect()).collect();
        assert_eq!(written, ["0000", "0010", "0100", "0110", "0001", "0002", "0011", "0012"]);
        assert_eq!(Design::Full.lay_out(&factors).unwrap().len(), 12);
    }
}
