//! Copies a network into a file that is as small as it can be, for building in: `fold FROM TO`.

use std::path::PathBuf;

use tafl_evaluation::Weights;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [from, to] = &paths[..] else { return Err("give the network, and the file to write".into()) };
    Ok(std::fs::write(to, Weights::load(from)?.to_folded_bytes())?)
}
