//! The program by itself, far from any trainer. `.ci/test-install.sh` tests a real install.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{Desk, fails, tafl};

/// `cp` makes the copy, since a file that this process wrote could still be open in another test's child.
fn alone(desk: &Desk, line: &str) -> Command {
    assert!(Command::new("cp").arg(tafl()).arg(desk.path("tafl")).status().unwrap().success());
    let mut command = Command::new(desk.path("tafl"));
    command.args(line.split(' ')).current_dir(desk.path(""));
    command
}

#[test]
fn whatever_is_wrong_with_the_trainer_the_message_gives_the_command_that_fixes_it() {
    let desk = Desk::new();
    for (script, fault) in [
        ("", "is not installed"),
        ("echo tafl-train 0.0.1", "is not of version"),
        ("echo no libtorch_cpu.so >&2; exit 127", "cannot use its libtorch: no libtorch_cpu.so"),
    ] {
        if !script.is_empty() {
            desk.write("tafl-train", format!("#!/bin/sh\n{script}\n"));
            std::fs::set_permissions(desk.path("tafl-train"), PermissionsExt::from_mode(0o755)).unwrap();
        }
        for line in ["study --out new", "learn --out new"] {
            fails(alone(&desk, line), 1, fault);
            fails(alone(&desk, line), 1, "run `tafl install-trainer`");
        }
    }
    assert!(!desk.path("new").exists());
}

#[test]
fn an_install_from_the_wrong_source_or_libtorch_is_refused_and_leaves_nothing() {
    let desk = Desk::new();
    fails(alone(&desk, "install-trainer --source nowhere"), 2, "--source DIR");
    let mut command = alone(&desk, "install-trainer");
    command.env("LIBTORCH", desk.path(""));
    fails(command, 2, "unset LIBTORCH");
    assert_eq!(desk.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn bash_completes_a_commands_flags() {
    let desk = Desk::new();
    desk.write("tafl.bash", desk.run("completions bash"));
    let script =
        ". ./tafl.bash; COMP_WORDS=(tafl study --prec); COMP_CWORD=2; _tafl tafl --prec study; echo $COMPREPLY";
    let output = Command::new("bash").args(["-c", script]).current_dir(desk.path("")).output().unwrap();
    assert_eq!(output.stdout, b"--precision\n");
}
