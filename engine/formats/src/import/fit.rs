//! Which preset a set of games was most likely played under.

use tafl_engine::{Reason, Rules};

use super::written::WrittenGame;

/// Enough to meet the rare rules, such as shieldwalls, and few enough to try every preset at once.
const PLIES_SAMPLED: usize = 200_000;

#[derive(Default)]
pub(super) struct Sample {
    games: Vec<WrittenGame>,
    /// Of the good games and of the bad, so that late bad ones are tried too.
    plies: [usize; 2],
}

impl Sample {
    pub fn offer(&mut self, game: WrittenGame, is_bad: bool) {
        let plies = &mut self.plies[usize::from(is_bad)];
        if *plies < PLIES_SAMPLED && game.fault.is_none() && game.rules.is_none() {
            *plies += game.plies.len() + 20;
            self.games.push(game);
        }
    }

    /// How many games replay, and how many of those the board itself ends as recorded.
    fn fit(&self, rules: &Rules) -> (usize, usize) {
        use Reason::*;
        let records = self.games.iter().filter_map(|game| game.replay(rules, 0).ok());
        records.fold((0, 0), |(good, ended), record| {
            (good + 1, ended + usize::from(matches!(record.reason, Some(Escape | ExitFort | KingCaptured | Encircled))))
        })
    }

    /// The presets that fit best, if they fit better than `rules`.
    pub fn better_presets(&self, rules: &Rules) -> Vec<Rules> {
        let fits: Vec<_> = Rules::presets().map(|preset| (self.fit(&preset), preset)).collect();
        let best = fits.iter().map(|fit| fit.0).max().filter(|&best| best > self.fit(rules));
        fits.into_iter().filter(|fit| Some(fit.0) == best).map(|fit| fit.1).collect()
    }

    /// Names those presets, and the evidence for them.
    pub fn advice(&self, rules: &Rules) -> Option<String> {
        let presets = self.better_presets(rules);
        let (ours, best) = (self.fit(rules), self.fit(presets.first()?));
        let flags: Vec<_> = presets.iter().map(|preset| format!("--variant {}", preset.name())).collect();
        let flags = flags.join(" or ");
        let name = rules.name();
        let tried = self.games.len();
        let evidence = match best.0 > ours.0 {
            true => format!("{} of the {tried} tried replay, against {}", best.0, ours.0),
            false => format!("the board ends {} of the {tried} tried, against {}", best.1, ours.1),
        };
        Some(format!("the games fit {flags} better than {name}: {evidence}"))
    }
}
