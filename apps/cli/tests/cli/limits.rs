use crate::support::{Desk, fails};

fn refuses_within_2_gb(desk: &Desk, line: &str, cause: &str) {
    fails(desk.command_under("ulimit -v 2000000; exec", line), 2, cause);
}

/// A file of 3 GB that starts with `head`, and takes no room on the disk.
fn write_huge(desk: &Desk, name: &str, head: &str) {
    desk.write(name, head);
    std::fs::File::options().append(true).open(desk.path(name)).unwrap().set_len(3 << 30).unwrap();
}

#[test]
fn a_huge_file_is_refused_without_being_read() {
    let desk = Desk::new();
    desk.run("selfplay --attackers random --defenders random --games 1 --out run");
    write_huge(&desk, "run/games.csv", &desk.read("run/games.csv"));
    write_huge(&desk, "huge.toml", "");
    write_huge(&desk, "line.txt", &"d1-d3 ".repeat(20_000));
    write_huge(&desk, "quote.csv", &format!("d1-d3\n\"{}", "d1-d3\n".repeat(20_000)));
    write_huge(&desk, "game.otg", &format!("[date:today]\n{}", " ".repeat(100_000)));
    for (line, cause) in [
        ("show --variant huge.toml", "at most 1 MB"),
        ("search --agent neural:net=huge.toml", "at most 64 MB"),
        ("analyze run --out tables", "games.csv:3: a row is at most 4 MB"),
        ("import line.txt --out new", "line.txt:1: a row is at most 4 MB"),
        ("import quote.csv --out new", "quote.csv:2: a row is at most 4 MB; is a quotation mark left open?"),
        ("import game.otg --out new", "at most 4 MB"),
        ("import huge.toml --out new", "not text"),
        ("import /dev/zero --out new", "not a plain file"),
    ] {
        refuses_within_2_gb(&desk, line, cause);
    }
}

#[test]
fn a_game_a_board_or_a_chain_of_bases_past_its_limit_is_refused() {
    let desk = Desk::new();
    desk.write("long.txt", "d1-d2 f4-e4 d2-d1 e4-f4 ".repeat(25_001));
    desk.write("loop.toml", "base = \"loop.toml\"");
    for (line, cause) in [
        ("import long.txt --out new", "at most 100000 plies"),
        ("selfplay --max-plies 100001 --out new", "--max-plies"),
        ("show --variant loop.toml", "16 files deep"),
        ("show --variant 'dim:21 start:/21/'", "19"),
        ("show --position /4000000000/", "--position"),
    ] {
        refuses_within_2_gb(&desk, line, cause);
    }
}
