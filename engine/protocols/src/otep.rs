//! Positions as the OpenTafl Engine Protocol writes them.

use tafl_engine::Position;

/// The position record, without the berserker's mark. Each end knows him from the moves.
pub fn record(position: &Position) -> String {
    position.record().replace('!', "")
}
