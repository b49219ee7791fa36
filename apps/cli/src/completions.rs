//! `tafl completions`.

use clap::Args;
use clap_complete::Shell;
use tafl_records::Result;

/// Print a script that completes tafl's commands and flags in a shell
#[derive(Args)]
#[command(after_help = "Example:\n  source <(tafl completions bash)")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut program: clap::Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "tafl", &mut script);
        tafl_console::print(String::from_utf8_lossy(&script))
    }
}
