use serde_json::Value;

use crate::support::Desk;

const QUICK: &str = "study --variant brandubh --agent heuristic --nodes 300";

fn warns(summary: &Value, text: &str) -> bool {
    summary["warnings"].as_array().unwrap().iter().any(|warning| warning.as_str().unwrap().contains(text))
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_study_writes_its_tables_and_is_extended_by_more_minutes() {
    let desk = Desk::new();
    let games = |minutes: &str| {
        desk.run(&format!("{QUICK} --minutes {minutes} --out study"));
        desk.table("study/ladder.csv").iter().map(|row| row["games"].parse().unwrap()).collect::<Vec<u64>>()
    };
    let first = games("0.01");
    assert_eq!((first.len(), &first), (4, &games("0.01")));
    assert!(games("0.03").iter().zip(&first).all(|(more, fewer)| more > fewer));
    assert!(desk.table("study/openings.csv").iter().any(|row| row["random_plies"] == "0"));
    desk.refuses("study --variant tablut --agent heuristic --out study", "different rules");
    desk.refuses(&format!("{QUICK} --precision 2 --out study"), "--precision");
    desk.refuses(&format!("{QUICK} --from-nothing --out study"), "learns nothing");
}

#[test]
fn a_lopsided_variant_gets_its_verdict_with_the_federations_figure_and_an_estimate_for_people() {
    let summary = Desk::new().json(&format!("{QUICK} --set king.taken_by=4 --games 60 --out study"));
    let (verdict, human) = (&summary["verdict"], &summary["human_estimate"]);
    assert_eq!(verdict["finding"], "favours-defenders");
    assert!(
        number(&human["ci_low"]) < number(&human["defender_score"])
            && number(&human["defender_score"]) < number(&human["ci_high"])
    );
    assert!((number(&human["baseline_error"]) - 0.068).abs() < 1e-3);
    let random = &summary["ladder"][0];
    assert!(
        (number(&random["federation_ratio"]) - number(&random["defender_wins"]) / number(&random["attacker_wins"]))
            .abs()
            < 0.01
    );
}

#[test]
fn a_precision_is_reached_at_every_rung_with_a_count_that_ignores_the_score() {
    for rung in Desk::new().json(&format!("{QUICK} --precision 0.1 --out study"))["ladder"].as_array().unwrap() {
        assert!(number(&rung["ci_high"]) - number(&rung["ci_low"]) <= 0.2 && number(&rung["games"]) >= 97.0, "{rung}");
    }
}

#[test]
fn games_that_repeat_are_not_taken_for_precision() {
    let desk = Desk::new();
    desk.write("short.toml", "base = 'brandubh'\nboard = '/5/1t3/2K2/5/5/'\nescape = 'edge'\nfirst = 'defenders'");
    let summary = desk.json("study --variant short.toml --agent heuristic:depth=1 --precision 0.1 --out study");
    assert!(warns(&summary, "games are different") && warns(&summary, "to reach the precision"), "{summary}");
    assert!(warns(&summary, "The start is a proved win for the defenders"), "{summary}");
}

#[test]
fn a_cap_that_hides_the_result_leaves_the_verdict_open() {
    let summary = Desk::new().json(&format!("{QUICK} --max-plies 16 --games 100 --out study"));
    let verdict = &summary["verdict"];
    assert_eq!(verdict["finding"], "not-settled", "{summary}");
    assert!(warns(&summary, "unfinished") && verdict["next"].as_str().unwrap().contains("--max-plies 64"));
}

#[test]
fn a_variant_of_draws_is_not_called_fair() {
    let summary = Desk::new().json(&format!("{QUICK} --set quiet_limit=2 --games 30 --out study"));
    assert!(summary["verdict"]["finding"] == "drawn" && warns(&summary, "are draws"), "{summary}");
}

#[test]
fn random_openings_are_named_when_they_decide_the_games() {
    let summary = Desk::new().json(&format!("{QUICK} --opening-plies 30 --games 30 --out study"));
    assert!(warns(&summary, "not the real start") && warns(&summary, "as good as decided"), "{summary}");
    assert!(summary["human_estimate"].is_null());
}

#[test]
fn the_verdicts_interval_takes_in_the_other_kind_of_agent() {
    let summary = Desk::new().json("study --variant brandubh --networks 0 --nodes 300 --games 80 --out study");
    let (verdict, ladder) = (&summary["verdict"], &summary["ladder"]);
    assert!(number(&ladder[7]["defender_score"]) > 0.0, "a heuristic that wins no game counts for nothing");
    let (heuristic, neural) = (number(&ladder[3]["defender_score"]), &ladder[6]);
    assert_eq!(verdict["rung"], "deep neural");
    match heuristic > number(&neural["defender_score"]) {
        true => assert!(number(&verdict["ci_high"]) > number(&neural["ci_high"])),
        false => assert!(number(&verdict["ci_low"]) < number(&neural["ci_low"])),
    }
}

#[test]
fn players_who_keep_to_a_few_openings_widen_the_verdict_and_random_plies_do_not() {
    let desk = Desk::new();
    let study = "study --variant brandubh-walker --agent neural:nodes=500,noise=0.01 --networks 0 --games 400";
    let narrow = desk.json(&format!("{study} --out narrow"));
    let verdict = &narrow["verdict"];
    let added = number(&verdict["doubts"]["lines"][0]);
    assert!(added > 0.02 && warns(&narrow, "keep to a few openings"), "{narrow}");
    assert!(number(&verdict["ci_low"]) <= number(&narrow["ladder"][0]["ci_low"]) - added + 1e-5);
    let wide = desk.json(&format!("{study} --opening-plies 1 --out wide"));
    assert_eq!(wide["verdict"]["doubts"]["lines"], serde_json::json!([0.0, 0.0]));
}

#[test]
fn the_trend_with_depth_allows_for_the_lines() {
    let summary = Desk::new().json("study --variant brandubh-walker --nodes 120 --networks 0 --games 400 --out study");
    let depth = &summary["depth"];
    let width = |of: &serde_json::Value| number(&of["ci_high"]) - number(&of["ci_low"]);
    let [shallow, deep] = [0, 2].map(|step| &depth["rungs"][step]);
    assert!(shallow["unfinished"] == 0 && deep["unfinished"] == 0, "{depth}");
    // By the games' luck alone, the fit would be at least as sure as a line through its two ends.
    assert!(width(depth) > width(shallow).hypot(width(deep)) / 2.0, "{depth}");
}

#[test]
fn a_shift_with_skill_is_reported_only_if_the_lines_cannot_explain_it() {
    let (desk, study) = (Desk::new(), "study --variant brandubh --nodes 100 --games 300");
    let narrow = desk.json(&format!("{study} --networks 0 --out narrow"));
    let [fallible, deep] = [5, 6].map(|rung| &narrow["ladder"][rung]);
    assert!(number(&fallible["ci_low"]) > number(&deep["ci_high"]) && !warns(&narrow, "shifts with skill"), "{narrow}");
    let wide = desk.json(&format!("{study} --set first=defenders --agent heuristic --out wide"));
    assert!(warns(&wide, "shifts with skill"), "{wide}");
}

#[test]
fn a_lean_that_may_be_within_fairness_is_called_perhaps_slight() {
    let desk = Desk::new();
    for (variant, is_slight) in [("brandubh-walker", true), ("tablut", false)] {
        let summary = desk.json(&format!("study --variant {variant} --agent random --games 60 --out {variant}"));
        let verdict = &summary["verdict"];
        assert_eq!(verdict["finding"], "favours-defenders");
        assert_eq!(number(&verdict["ci_low"]) < 0.6, is_slight, "{verdict}");
        assert_eq!(verdict["headline"].as_str().unwrap().contains("perhaps only slightly"), is_slight);
    }
}

#[test]
fn a_verdict_that_a_few_openings_leave_open_asks_for_deeper_players() {
    let study = "study --variant brandubh-walker --agent neural:nodes=150,noise=0.02 --networks 0 --games 600";
    let summary = Desk::new().json(&format!("{study} --out study"));
    let next = summary["verdict"]["next"].as_str().unwrap();
    assert!(next.starts_with("A few openings") && next.contains("--nodes"), "{summary}");
}

#[test]
fn reports_stand_alone_and_keep_names_as_text() {
    let desk = Desk::new();
    desk.run("study --variant brandubh --set 'name=<script>' --agent random --games 20 --out study");
    desk.run("selfplay --variant brandubh --set 'name=<script>' --attackers random --defenders heuristic:depth=1 --games 20 --out run");
    desk.run("analyze run --out tables");
    for page in [desk.read("study/report.html"), desk.read("tables/report.html")] {
        assert!(page.contains("&lt;script&gt;") && page.contains("The commonest openings"));
        assert!(["<script", "src=", "href=", "url("].iter().all(|outside| !page.contains(outside)));
    }
    assert!(desk.read("tables/report.html").contains("No verdict on the variant"));
}

#[test]
fn a_proved_start_is_the_verdict() {
    let desk = Desk::new();
    desk.write("short.toml", "base = 'brandubh'\nboard = '/7/7/2K4/7/5t1/5t1/7/'\nfirst = 'defenders'");
    let summary = desk.json("study --variant short.toml --agent heuristic --nodes 100 --games 4 --out study");
    let verdict = &summary["verdict"];
    assert_eq!((&verdict["finding"], &verdict["proof"]["plies"]), (&"favours-defenders".into(), &3.into()));
    assert!(verdict["ci_low"] == 1.0 && verdict["next"].is_null() && summary["human_estimate"].is_null(), "{summary}");
    assert_eq!(summary["key_warnings"], serde_json::json!([]));
}

#[test]
fn there_is_no_estimate_for_people_where_a_side_cannot_win_or_every_game_is_drawn() {
    for (change, cause) in [("corners.crossed_by=none", "the king got out in no game"), ("quiet_limit=2", "drawn")] {
        let summary = Desk::new().json(&format!("{QUICK} --set {change} --games 30 --out study"));
        assert!(summary["human_estimate"].is_null(), "{summary}");
        assert!(summary["answers"]["people"].as_str().unwrap().contains(cause), "{summary}");
    }
}

#[test]
fn a_study_leads_with_its_two_answers_after_three_warnings_at_most() {
    let (desk, line) = (Desk::new(), format!("{QUICK} --max-plies 24 --games 40 --out study"));
    let (output, summary) = (desk.command(&line).output().unwrap(), desk.json(&line));
    assert!(summary["warnings"].as_array().unwrap().len() > 3);
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!((1..=3).contains(&warnings.matches("warning:").count()) && !warnings.contains("random:"), "{warnings}");
    let text = String::from_utf8(output.stdout).unwrap();
    let lines: Vec<&str> = text.lines().collect();
    assert!(lines[1].starts_with("Between people, the defenders have scored 62%") && lines[1].contains("2318"));
    assert!(lines[2].starts_with("Under the strongest play found") && lines[3].contains("further ahead"), "{text}");
    let nodes = summary["depth"]["rungs"].as_array().unwrap().iter().map(|rung| &rung["nodes"]);
    assert_eq!(nodes.collect::<Vec<_>>(), [75, 300, 1200]);
}

#[test]
fn rules_that_keep_the_king_in_are_the_first_warning_of_a_study_and_of_an_experiment() {
    let desk = Desk::new();
    let summary =
        desk.json("study --variant brandubh --set corners.stopped_on_by=[] --agent random --games 5 --out study");
    assert!(summary["key_warnings"][0].as_str().unwrap().contains("can never escape"), "{summary}");
    desk.write(
        "grid.toml",
        "games = 5\n[grid]\nagent = 'random'\nvariant = 'brandubh'\ncorners.stopped_on_by = [['king'], []]\n",
    );
    let results = desk.json("experiment grid.toml --out grid");
    assert!(results["warnings"][0].as_str().unwrap().contains("can never escape"), "{results}");
}

#[test]
fn a_sweep_of_five_games_settles_nothing_and_one_of_six_does() {
    let desk = Desk::new();
    for (games, finding) in [(5, "not-settled"), (6, "favours-defenders")] {
        let summary = desk.json(&format!("study --variant ard-ri --agent random --games {games} --out study"));
        assert_eq!(summary["verdict"]["defender_score"], 1.0);
        assert_eq!(summary["verdict"]["finding"], finding);
    }
}
