//! `tafl train`, `learn` and `study`, through the program `tafl` as users run them.

#[path = "../../cli/tests/cli/support.rs"]
#[allow(dead_code)]
mod support;

use std::process::Stdio;

use support::{Desk, wait_until};
use tafl_agents::Network;

const QUICK: &str = "width = 64\nnodes = 100\npositions_per_generation = 16000\n";

fn fingerprint(desk: &Desk, file: &str) -> String {
    Network::load(&desk.path(file)).unwrap().fingerprint()
}

#[test]
fn training_on_a_run_makes_a_network_that_plays_well() {
    let desk = Desk::new();
    desk.run("selfplay --variant brandubh --attackers heuristic:nodes=200 --defenders heuristic:nodes=200 --games 1500 --out run");
    let report = desk.json("train run --out my.net --epochs 3 --device cpu");
    let held_out = report["validation_positions"].as_f64().unwrap() / report["positions"].as_f64().unwrap();
    assert!((0.06..0.16).contains(&held_out));
    for loss in ["validation_loss_attackers", "validation_loss_defenders"] {
        assert!(report["epochs"][2][loss].as_f64().unwrap() < report["epochs"][0][loss].as_f64().unwrap());
    }
    let result =
        desk.json("match neural:net=my.net,nodes=200 heuristic:nodes=200,noise=0.3 --variant brandubh --games 100");
    assert!(result["score"].as_f64().unwrap() > 0.7, "{result}");

    desk.run("search --variant brandubh --set first=defenders --set quiet_limit=30 --agent neural:net=my.net");
    desk.refuses("search --variant brandubh-walker --agent neural:net=my.net", "trained for brandubh");
    desk.refuses("learn --variant tablut --from tablot --out other", "did you mean `tablut`");
    desk.run("selfplay --variant brandubh --attackers random --defenders random --out weak");
    desk.refuses("train weak --out my.net", "will not be overwritten");
    desk.refuses("train run --out run/games.csv", "will not be overwritten");
}

fn absent_device() -> &'static str {
    if tafl_libtorch::Libtorch::cuda().is_ok() { "mps" } else { "cuda" }
}

#[test]
fn an_absent_device_is_an_error() {
    let (desk, absent) = (Desk::new(), absent_device());
    desk.refuses(&format!("learn --device {absent} --out net"), &format!("--device {absent}"));
    assert!(!desk.path("net").exists());
}

#[test]
fn a_wrong_recipe_is_named() {
    let desk = Desk::new();
    for (recipe, cause) in [
        ("width = 100", "multiple of 64"),
        ("\nlamda = 0.5", "r.toml:2: unknown field `lamda`"),
        ("lambda = 2.0", "from 0 to 1"),
    ] {
        desk.write("r.toml", recipe);
        desk.refuses("learn --recipe r.toml --out net", cause);
    }
}

#[test]
fn learning_improves_the_network_in_the_same_way_on_any_number_of_threads() {
    let desk = Desk::new();
    desk.write("quick.toml", QUICK);
    for threads in [1, 3] {
        desk.run(&format!("learn --variant brandubh --recipe quick.toml --generations 5 --device cpu --threads {threads} --out t{threads}"));
    }
    assert_eq!(fingerprint(&desk, "t1/best.net"), fingerprint(&desk, "t3/best.net"));
    assert_eq!(desk.table("t1/progress.csv").len(), 5);
    let result = desk.json(
        "match neural:net=t1/best.net,nodes=200 neural:net=t1/generations/00000.net,nodes=200 --variant brandubh",
    );
    assert!(result["score"].as_f64().unwrap() > 0.8, "{result}");
}

#[test]
fn killed_learning_resumes_from_its_last_generation() {
    let desk = Desk::new();
    desk.write("quick.toml", QUICK);
    let line = "learn --variant brandubh --recipe quick.toml --out net";
    let mut child = desk.command(&format!("{line} --generations 1000")).stderr(Stdio::null()).spawn().unwrap();
    wait_until("two generations", || desk.path("net/generations/00003.net").exists());
    child.kill().unwrap();
    child.wait().unwrap();
    let before = desk.table("net/progress.csv");
    desk.refuses(&format!("{line} --seed 1"), "different --seed");
    let generations = before.len() + 2;
    desk.run(&format!("{line} --generations {generations}"));
    let after = desk.table("net/progress.csv");
    assert_eq!((after.len(), &after[..before.len()]), (generations, &before[..]));
    let best: usize = after[generations - 1]["best_generation"].parse().unwrap();
    assert_eq!(fingerprint(&desk, "net/best.net"), fingerprint(&desk, &format!("net/generations/{best:05}.net")));
}

#[test]
fn a_study_learns_and_plays_the_network_against_the_heuristic_and_itself() {
    let desk = Desk::new();
    desk.run("study --variant brandubh --set king.range=2 --generations 1 --nodes 500 --games 8 --out study");
    let rates = desk.table("study/win_rates.csv");
    for pairing in [["neural", "heuristic"], ["heuristic", "neural"], ["neural", "neural"]] {
        assert!(
            rates
                .iter()
                .any(|row| row["attackers"].starts_with(pairing[0]) && row["defenders"].starts_with(pairing[1]))
        );
    }
    for table in ["game_lengths", "endings", "openings", "learning-1/progress", "learning-2/progress"] {
        assert!(!desk.table(&format!("study/{table}.csv")).is_empty());
    }
    let of_both = |generation: u32| {
        [1, 2].map(|network| fingerprint(&desk, &format!("study/learning-{network}/generations/{generation:05}.net")))
    };
    let ([one_start, other_start], [one, other]) = (of_both(0), of_both(1));
    assert_eq!(one_start, other_start);
    assert_ne!(one, other);
    assert!(desk.read("study/report.html").contains("The learning curve"));
}

#[test]
fn a_score_that_moved_in_training_widens_the_verdict_both_ways() {
    let desk = Desk::new();
    desk.write("quick.toml", QUICK);
    let study = "study --variant brandubh --from-nothing --recipe quick.toml --generations 4 --networks 1";
    let summary = desk.json(&format!("{study} --nodes 20 --games 2 --out study"));
    let learning = &summary["verdict"]["doubts"]["learning"];
    assert!(learning[0].as_f64().unwrap() > 0.0 && learning[0] == learning[1], "{learning}");
}

#[test]
fn a_new_set_up_is_learned_gently_and_a_new_goal_is_not() {
    let desk = Desk::new();
    for (out, change, rate) in
        [("set-up", "board=/3t3/7/3T3/ttTKTtt/3T3/7/3t3/", "0.0002"), ("goal", "escape=edge", "0.002")]
    {
        let brief = "--minutes 0.005 --networks 1 --nodes 20 --games 2";
        desk.run(&format!("study --variant brandubh --set {change} --from brandubh {brief} --out {out}"));
        let recipe = desk.read(&format!("{out}/learning-1/recipe.toml"));
        assert!(recipe.contains(&format!("\nlearning_rate = {rate}\n")), "{recipe}");
    }
}

#[test]
fn polishing_needs_a_start_and_is_carried_on_by_the_same_command() {
    let desk = Desk::new();
    desk.refuses("learn --variant brandubh --polish --out net", "--from");
    let learn = "learn --variant brandubh --from brandubh --polish --no-matches --out net --generations";
    desk.run(&format!("{learn} 1"));
    assert_eq!(desk.json(&format!("{learn} 2"))["generations"], 2);
    assert!(desk.read("net/recipe.toml").contains("\nlearning_rate = 0.0002\n"));
    let notes = |line: &str| String::from_utf8(desk.command(line).output().unwrap().stderr).unwrap();
    assert!(notes(&format!("{} 2", learn.replace("--polish ", ""))).contains("carrying on with the --polish"));
    assert!(!notes(&format!("{learn} 2")).contains("carrying on with"));
    let changed = notes(&format!("{} 1 --set king.armed=no", learn.replace("net", "unarmed")));
    assert!(
        changed.contains("starting from brandubh; it was trained for") && !changed.contains("warning"),
        "{changed}"
    );
    desk.refuses("learn --variant brandubh --from net --out other", "such as best.net");
}

#[test]
fn an_experiment_outlives_a_cell_whose_trainer_fails() {
    let desk = Desk::new();
    desk.write("grid.toml", "minutes = 0.01\ngames = 8\nnodes = 200\nnetworks = 1\n[grid]\nvariant = 'brandubh'\nagent = ['neural', 'heuristic']\n");
    support::fails(
        desk.command(&format!("experiment grid.toml --device {} --out grid", absent_device())),
        1,
        "1 of 2 cells failed",
    );
    let statuses: Vec<String> = desk.table("grid/results.csv").iter().map(|row| row["status"].clone()).collect();
    assert_eq!(statuses, ["failed", "done"]);
}

#[test]
fn a_network_is_given_thrift_only_if_its_games_stall() {
    let desk = Desk::new();
    for (max_plies, thrift) in [(10, 40.0), (5000, 0.0)] {
        desk.write("recipe.toml", format!("max_plies = {max_plies}\nnodes = 50\npositions_per_generation = 1000"));
        desk.run(&format!("learn --variant brandubh --recipe recipe.toml --generations 1 --out net{max_plies}"));
        let network = tafl_agents::Network::load(&desk.path(&format!("net{max_plies}/best.net"))).unwrap();
        assert_eq!(network.thrift_under(network.rules()), thrift);
    }
}

#[test]
fn a_format_1_checkpoint_is_carried_on_with_its_format_1_recipe() {
    let desk = Desk::with_samples();
    desk.run("learn --variant format-1/rules.toml --recipe format-1/learning/recipe.toml --generations 2 --out format-1/learning");
    assert_eq!(desk.table("format-1/learning/progress.csv").len(), 2);
    let recipe = desk.read("format-1/learning/recipe.toml");
    assert!(["policy = false", "drills = 0.0", "lambda = 0.7"].iter().all(|line| recipe.contains(line)), "{recipe}");
}

#[test]
fn a_format_2_checkpoint_is_carried_on_and_its_positions_are_fitted() {
    let desk = Desk::with_samples();
    desk.run("train format-2/learning --epochs 1 --out my.net");
    desk.run("learn --variant format-1/rules.toml --recipe format-2/learning/recipe.toml --generations 2 --out format-2/learning");
    assert_eq!(desk.table("format-2/learning/progress.csv").len(), 2);
}

#[test]
fn a_network_with_views_needs_no_thrift_and_learning_without_matches_reports_none() {
    let desk = Desk::new();
    desk.write("recipe.toml", "max_plies = 10\nnodes = 50\npositions_per_generation = 1000");
    desk.run("learn --variant copenhagen --recipe recipe.toml --generations 1 --no-matches --out net");
    let (network, row) = (Network::load(&desk.path("net/best.net")).unwrap(), &desk.table("net/progress.csv")[0]);
    assert!(desk.read("net/recipe.toml").contains("views = true"));
    assert_eq!((network.thrift_under(network.rules()), &*row["unfinished_share"]), (0.0, "1.0"));
    assert_eq!([&row["heuristic_as_attackers"], &row["score_against_best"]], ["", ""]);
}

#[test]
fn kept_positions_fit_a_network_of_another_shape() {
    let desk = Desk::new();
    desk.write("quick.toml", format!("{QUICK}window = 2000\n"));
    let line = "learn --variant brandubh --recipe quick.toml --generations 6";
    desk.run(&format!("{line} --out forgetful"));
    assert_eq!(std::fs::read_dir(desk.path("forgetful/positions")).unwrap().count(), 1);
    let partial = desk.command("train forgetful --epochs 1 --out my.net").output().unwrap();
    assert!(partial.status.success() && String::from_utf8_lossy(&partial.stderr).contains("1 of its 6 generations"));
    std::fs::remove_dir_all(desk.path("forgetful/positions")).unwrap();
    desk.refuses("train forgetful --out my.net", "--keep-positions");

    let games = desk.json(&format!("{line} --keep-positions --out kept"))["games"].as_u64().unwrap();
    assert_eq!(fingerprint(&desk, "kept/best.net"), fingerprint(&desk, "forgetful/best.net"));
    let rows = (1..=6).map(|generation| desk.table(&format!("kept/positions/{generation:05}.csv")).len());
    assert_eq!(rows.sum::<usize>() as u64, games);

    desk.write("wide.toml", "width = 192\nking_radius = 1\n");
    let report = desk.json("train kept --recipe wide.toml --epochs 4 --out wide.net");
    let policy_loss = |epoch: usize| report["epochs"][epoch]["validation_loss_policy"].as_f64().unwrap();
    assert!(policy_loss(3) < policy_loss(0) && policy_loss(3) < 3.0, "{report}");
    let result = desk
        .json("match neural:net=wide.net,nodes=200 neural:net=kept/generations/00000.net,nodes=200 --variant brandubh");
    assert!(result["score"].as_f64().unwrap() > 0.7, "{result}");

    desk.write("kept/positions/00002.csv", desk.read("kept/positions/00002.csv").replacen("-", "-z", 1));
    desk.refuses("train kept --out other.net", "00002.csv:2");
}
