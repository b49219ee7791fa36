//! Tables, plots and pages, from games that a [`Pool`] has counted.
//!
//! This crate serves the toolkit's other crates, and may change in any release.

mod figures;
mod finding;
mod lines;
mod openings;
mod page;
mod plot;
mod pool;
mod provenance;
mod ratings;
mod rung;
mod summary;
mod tables;

pub use figures::{elo_text, federation_ratio, percent, rounded, score_columns, score_text};
pub use finding::Finding;
pub use page::{Axis, Diagram, Estimate, Page, TurningPoint, board_picture};
pub use plot::{Panel, line_chart};
pub use pool::{Options, Pool, mixed_programs};
pub use provenance::Provenance;
pub use ratings::RatingBand;
pub use rung::Rung;
pub use tables::WinRate;
