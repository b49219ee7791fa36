use std::process::Stdio;

use crate::support::{Desk, wait_until};

const PLAY: &str =
    "selfplay --variant tablut --attackers heuristic:nodes=300,noise=0.02 --defenders heuristic:depth=2 --seed 5";

#[test]
fn the_same_seed_gives_the_same_games_on_any_number_of_threads() {
    let desk = Desk::new();
    desk.run(&format!("{PLAY} --games 60 --threads 1 --out one"));
    desk.run(&format!("{PLAY} --games 60 --threads 5 --out five"));
    desk.run(&format!("{PLAY}1 --games 60 --out other"));
    assert_eq!(desk.read("one/games.csv"), desk.read("five/games.csv"));
    let ours = desk.table("one/games.csv");
    assert_eq!(ours.len(), 60);
    assert!(
        desk.table("other/games.csv").iter().all(|theirs| ours.iter().all(|game| game["moves"] != theirs["moves"]))
    );
}

#[cfg(unix)]
#[test]
fn a_killed_or_interrupted_run_resumes_to_the_same_games() {
    let desk = Desk::new();
    desk.run(&format!("{PLAY} --games 400 --out whole"));
    let line = format!("{PLAY} --games 400 --threads 2 --out broken");
    let length = || std::fs::metadata(desk.path("broken/games.csv")).map_or(0, |file| file.len());
    for (signal, code) in [("-KILL", None), ("-INT", Some(1)), ("-KILL", None)] {
        let before = length();
        // Asking for more games than can be played in time makes sure that the signal finds it at work.
        let mut child = desk.command(&line.replace("400", "4000000")).stderr(Stdio::null()).spawn().unwrap();
        wait_until("more games", || length() > before + 2000);
        if code.is_some() {
            desk.refuses(&line, "another process");
        }
        std::process::Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), code);
    }
    let games = desk.read("broken/games.csv");
    desk.write("broken/games.csv", &games[..games.len() - 20]);
    let count = games.lines().count().max(400).to_string();
    desk.run(&line.replace("400", &count));
    desk.run(&format!("{PLAY} --games {count} --out whole"));
    assert_eq!(desk.read("broken/games.csv"), desk.read("whole/games.csv"));
    assert_eq!(desk.read("broken/run.toml"), desk.read("whole/run.toml"));
}

#[test]
fn a_folder_with_other_work_is_refused_and_left_alone() {
    let desk = Desk::new();
    desk.run(&format!("{PLAY} --games 6 --out run"));
    let before = (desk.read("run/games.csv"), desk.read("run/run.toml"));
    desk.refuses(&format!("{PLAY}1 --games 9 --out run"), "--seed");
    desk.refuses(&format!("{PLAY} --set king.armed=no --out run"), "rules");
    desk.refuses("analyze run --out run", "other work");
    desk.refuses(&format!("{PLAY} --out ."), "other work");
    desk.run(&format!("{PLAY} --games 2 --out run"));
    assert_eq!((desk.read("run/games.csv"), desk.read("run/run.toml")), before);
}

#[test]
fn a_game_cut_off_is_unfinished_and_no_draw() {
    let desk = Desk::new();
    desk.run("selfplay --attackers random --defenders random --games 5 --max-plies 6 --out run");
    assert!(
        desk.table("run/games.csv")
            .iter()
            .all(|game| [&game["winner"], &game["reason"], &game["plies"]] == ["unfinished", "move-cap", "6"])
    );
    assert!(desk.json("analyze run --out tables")["win_rates"][0]["defender_score"].is_null());
}

#[cfg(unix)]
#[test]
fn a_run_under_nohup_outlives_a_hangup_and_stops_when_told_to() {
    let desk = Desk::new();
    let mut command = desk.command_under("exec nohup", &format!("{PLAY} --games 4000000 --out run"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let length = || std::fs::metadata(desk.path("run/games.csv")).map_or(0, |file| file.len());
    for signal in ["-HUP", "-TERM"] {
        let before = length();
        wait_until("more games", || length() > before + 20_000);
        std::process::Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
    }
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_folder_is_locked_by_a_plain_file_as_windows_and_nfs_need() {
    let desk = Desk::new();
    let line = "selfplay --attackers random --defenders random --games 1 --out run";
    std::fs::create_dir(desk.path("run")).unwrap();
    let lock = std::fs::File::create(desk.path("run/.tafl.lock")).unwrap();
    lock.lock().unwrap();
    desk.refuses(line, "another process");
    lock.unlock().unwrap();
    desk.run(line);
}

#[test]
fn a_last_game_that_lacks_only_its_line_ending_is_kept() {
    let desk = Desk::new();
    let play = |games| {
        desk.run(&format!(
            "selfplay --variant brandubh --attackers heuristic:ms=1 --defenders random --games {games} --out run"
        ))
    };
    play(2);
    let whole = desk.read("run/games.csv");
    desk.write("run/games.csv", whole.trim_end());
    play(3);
    assert!(desk.read("run/games.csv").starts_with(&whole));
    assert_eq!(desk.table("run/games.csv").len(), 3);
}
