//! The program `tafl`.

fn main() -> std::process::ExitCode {
    tafl_cli::main(&Vec::from_iter(std::env::args_os().skip(1))).into()
}
