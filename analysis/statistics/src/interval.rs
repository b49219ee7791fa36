//! Confidence intervals for a share.

/// The normal deviate that leaves 2.5% in each tail.
pub(crate) const Z95: f64 = 1.959_963_984_540_054;

/// The bounds of a 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The lower bound.
    pub low: f64,
    /// The upper bound.
    pub high: f64,
}

impl Interval {
    /// Wilson's score interval for a share seen in `trials` independent trials. With draws counted as
    /// halves it errs on the wide side, since they lower the variance.
    pub fn wilson(share: f64, trials: f64) -> Interval {
        let pull = Z95 * Z95 / trials;
        let centre = (share + pull / 2.0) / (1.0 + pull);
        let radius = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        Interval { low: (centre - radius).clamp(0.0, share), high: (centre + radius).clamp(share, 1.0) }
    }

    /// How many independent trials make [`Interval::wilson`]'s interval reach at most `half_width` to either side of
    /// its centre, whatever the share.
    #[doc(hidden)]
    pub fn trials_for(half_width: f64) -> f64 {
        (Z95 / (2.0 * half_width)).powi(2).ceil()
    }
}

#[cfg(test)]
mod tests {
    /// Newcombe, "Two-sided confidence intervals for the single proportion" (1998), method 3.
    #[test]
    fn intervals_match_newcombes_published_examples() {
        for (wins, trials, low, high) in [
            (81.0, 263.0, 0.2553, 0.3662),
            (15.0, 148.0, 0.0624, 0.1605),
            (0.0, 20.0, 0.0, 0.1611),
            (1.0, 29.0, 0.0061, 0.1718),
        ] {
            let interval = super::Interval::wilson(wins / trials, trials);
            assert!((interval.low - low).abs() < 5e-5 && (interval.high - high).abs() < 5e-5, "{interval:?}");
        }
    }
}
