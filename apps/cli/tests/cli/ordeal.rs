//! The faults that every command that writes must survive. Each `line` lacks only its `--out`.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::Instant;

use tafl_engine::Dice;

use crate::support::{Desk, fails};

/// Runs a job into `clean` undisturbed, into `killed` with kills at random moments, and into `full`
/// after a disk that fills up. `check` sees what is left after each fault.
pub fn disturb(desk: &Desk, line: &str, check: impl Fn(&str)) {
    let started = Instant::now();
    desk.run(&format!("{line} --out clean"));
    let (length, mut dice) = (started.elapsed(), Dice::new(5));
    for _ in 0..5 {
        let mut command = desk.command(&format!("{line} --out killed"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(length * dice.below(600) as u32 / 1000);
        child.kill().unwrap();
        child.wait().unwrap();
        check("killed");
    }
    desk.run(&format!("{line} --out killed"));

    // A limit on the size of files fails a write part of the way through, as a full disk does.
    for blocks in [0, 8] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec");
        fails(desk.command_under(&script, &format!("{line} --out full")), 1, "error: full");
        check("full");
    }
    desk.run(&format!("{line} --out full"));
}

/// As [`disturb`], for a job whose `products` are always the same. Whatever stands under their names
/// at any time is a beginning of them.
pub fn ends_the_same(desk: &Desk, line: &str, products: &[&str]) {
    let read = |out: &str, product: &str| fs::read(desk.path(&format!("{out}{product}")));
    disturb(desk, line, |out| {
        for product in products {
            assert!(
                read("clean", product).unwrap().starts_with(&read(out, product).unwrap_or_default()),
                "{out}{product}"
            );
        }
    });
    for (out, product) in ["killed", "full"].into_iter().flat_map(|out| products.iter().map(move |name| (out, name))) {
        assert!(read(out, product).unwrap() == read("clean", product).unwrap(), "{out}{product}");
    }
}

pub fn is_refused_a_locked_place(desk: &Desk, line: &str) {
    fs::create_dir(desk.path("shut")).unwrap();
    fs::set_permissions(desk.path("shut"), Permissions::from_mode(0o555)).unwrap();
    // Root writes anywhere, until it gives that power up.
    let is_root =
        fs::write(desk.path("shut/probe"), "").and_then(|()| fs::remove_file(desk.path("shut/probe"))).is_ok();
    let script = if is_root { "exec setpriv --bounding-set=-dac_override --inh-caps=-dac_override" } else { "exec" };
    fails(desk.command_under(script, &format!("{line} --out shut/work")), 2, "shut/work: Permission denied");

    let is_folder = desk.path("clean").is_dir();
    let lock = if is_folder { File::open(desk.path("clean")) } else { File::create(desk.path("clean.lock")) }.unwrap();
    lock.lock().unwrap();
    desk.refuses(&format!("{line} --out clean"), "another process");
}
