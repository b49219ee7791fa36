//! The flags that hand a command to Slurm.

use std::ffi::OsString;

use clap::Args;
use tafl_lab::Slurm;
use tafl_records::{Error, Result};

use crate::trainer;

#[derive(Args)]
pub struct SlurmFlags {
    /// Submit the work to Slurm, and return. Each job gets --threads CPUs, or without that flag only one
    #[arg(long)]
    slurm: bool,
    /// An option for sbatch, such as --sbatch=--time=30; may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
}

impl SlurmFlags {
    pub fn read(&self, threads: Option<usize>) -> Result<Option<Slurm>> {
        self.slurm
            .then(|| Ok(Slurm { program: trainer::own_path()?, threads, options: self.sbatch.clone() }))
            .transpose()
    }
}

/// The same command, for the job itself to run.
pub fn without_slurm(arguments: &[OsString]) -> Result<Vec<String>> {
    without_slurm_and(arguments, &[])
}

/// The same without these flags too, each of which takes a value.
pub fn without_slurm_and(arguments: &[OsString], flags: &[&str]) -> Result<Vec<String>> {
    let mut kept = Vec::new();
    let mut words = arguments.iter();
    let mut are_flags = true;
    while let Some(word) = words.next() {
        let word = word.to_str().ok_or_else(|| Error::input(word.display(), "this cannot be put in a job script"))?;
        are_flags &= word != "--";
        let flag = word.split('=').next().filter(|_| are_flags).unwrap_or_default();
        match flag == "--sbatch" || flags.contains(&flag) {
            true if word == flag => drop(words.next()),
            false if flag != "--slurm" => kept.push(word.to_owned()),
            _ => {}
        }
    }
    Ok(kept)
}
