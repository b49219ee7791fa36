use std::path::Path;
use std::process::Command;

/// `cargo test` builds the examples beside the tests.
fn run(example: &str, folder: &Path) -> String {
    let program = std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples").join(example);
    let output = Command::new(program).arg(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_search_beats_the_random_defender() {
    assert!(run("play_a_game", Path::new("")).contains("winner: attackers"));
}

#[test]
fn the_new_agent_beats_random_and_its_run_is_read_whole() {
    let folder = tempfile::tempdir().unwrap();
    assert!(run("new_agent", folder.path()).contains("in 200 games\nElo +"));
    let games = |line: &str| line.split(' ').find_map(|word| word.parse::<u32>().ok());
    assert_eq!(run("read_a_run", folder.path()).lines().filter_map(games).sum::<u32>(), 200);
}
