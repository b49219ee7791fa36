//! Is a variant fair? Studies, and grids of them.
//!
//! This crate serves the program `tafl`, and may change in any release.

mod experiment;
mod study;

pub use experiment::{Experiment, Results};
pub use study::{Effort, Resources, Study, Summary, TrainingRun};

/// The deviate of Student's distribution that leaves 2.5% in each tail.
fn t95(freedom: usize) -> Option<f64> {
    use statrs::distribution::{ContinuousCDF, StudentsT};
    StudentsT::new(0.0, 1.0, freedom as f64).ok().map(|distribution| distribution.inverse_cdf(0.975))
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    sum / f64::from(count)
}
