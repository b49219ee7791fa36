import json
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import tafl

PROGRAM = Path(sys.executable).with_name("tafl")


def first_move(game):
    return game.legal_moves()[0]


def first_moves(games):
    return [first_move(game) for game in games]


def test_a_match_has_the_keys_and_the_figures_of_the_command(tmp_path):
    agents = ["heuristic:depth=2", "neural:nodes=200"]
    flags = ["--variant", "tablut", "--set", "quiet_limit=50", "--games", "20", "--seed", "3", "--json"]
    printed = subprocess.run([PROGRAM, "match", *agents, *flags, "--out", tmp_path / "a"], capture_output=True)
    rules = tafl.Rules("tablut", {"quiet_limit": 50})
    result = tafl.match(*agents, variant=rules, games=20, seed=3, out=tmp_path / "b")
    assert {**json.loads(printed.stdout), "out": ""} == {**result, "out": ""}
    assert (tmp_path / "a/games.csv").read_bytes() == (tmp_path / "b/games.csv").read_bytes()


def test_the_command_exits_with_2_on_bad_input():
    done = subprocess.run([PROGRAM, "show", "--variant", "tablot"], capture_output=True, text=True)
    assert done.returncode == 2 and done.stderr.startswith("error: unknown variant")


def test_the_command_looks_for_the_trainer_beside_itself(tmp_path):
    done = subprocess.run([PROGRAM, "learn", "--out", tmp_path, "--variant", "none"], capture_output=True, text=True)
    assert f"{PROGRAM}-train, which is not installed" in done.stderr or "unknown variant" in done.stderr


def test_a_batched_function_gets_full_batches_and_plays_the_same_games(tmp_path):
    sizes = []

    def counted(games):
        sizes.append(len(games))
        return np.array([game.to_action(first_move(game)) for game in games])

    for name, agent in [("alone", first_move), ("batched", tafl.batched(counted, size=32))]:
        tafl.match(agent, "heuristic:depth=2", variant="tablut", games=200, seed=1, out=tmp_path / name)
    alone, batched = (tafl.read_run(tmp_path / name).games for name in ["alone", "batched"])
    assert alone.moves.tolist() == batched.moves.tolist()
    assert max(sizes) == 32 and np.mean(sizes) > 16


def test_functions_of_both_kinds_meet_in_a_round_robin_under_their_own_names():
    agents = [lambda game: first_move(game), lambda game: game.legal_moves()[-1], tafl.batched(first_moves), "random"]
    result = tafl.match(*agents, variant="brandubh", games=10, max_plies=60)
    names = {"python:<lambda>", "python:<lambda> 2", "python:first_moves", "random"}
    assert {rating.agent for rating in result.ratings} == set(tafl.read_run(result.out).games.attackers) == names


def test_a_function_is_called_on_the_callers_thread_with_a_game_of_its_own():
    def meddler(game):
        assert threading.current_thread() is threading.main_thread()
        move = first_move(game)
        game.play(move)
        return move

    assert tafl.match(meddler, "random", variant="brandubh", games=4).forfeits == [0, 0]


@pytest.mark.parametrize("answer", ["a1-a2", "pass", 10**9])
def test_a_function_that_moves_illegally_forfeits_and_gets_no_rating(answer):
    result = tafl.match(lambda game: answer, "random", variant="brandubh", games=4)
    assert (result.forfeits, result.elo) == ([4, 0], None)


@pytest.mark.parametrize(
    ("agent", "error", "cause"),
    [
        (lambda game: 1 / 0, ZeroDivisionError, "division"),
        (lambda game: None, TypeError, "not NoneType"),
        (tafl.batched(lambda games: []), ValueError, "one move for each"),
        (tafl.batched(lambda games: 7), TypeError, "not iterable"),
        (7, TypeError, "an agent is"),
    ],
)
def test_a_functions_error_is_raised_and_is_no_forfeit(agent, error, cause, tmp_path):
    with pytest.raises(error, match=cause):
        tafl.match(agent, "random", variant="brandubh", games=100, out=tmp_path)
    assert all("forfeit" not in games.read_text() for games in tmp_path.glob("games.csv"))


def test_a_run_that_a_function_broke_off_is_carried_on(tmp_path):
    calls = iter(range(200))

    def player(game):
        next(calls)
        return first_move(game)

    with pytest.raises(StopIteration):
        tafl.selfplay(player, "random", variant="brandubh", games=50, out=tmp_path / "broken", threads=1)
    assert 0 < len(tafl.read_run(tmp_path / "broken").games) < 50
    calls = iter(range(10**9))
    for name in ["broken", "whole"]:
        tafl.selfplay(player, "random", variant="brandubh", games=50, out=tmp_path / name)
    assert (tmp_path / "broken/games.csv").read_bytes() == (tmp_path / "whole/games.csv").read_bytes()


@pytest.mark.parametrize(
    "call",
    [
        lambda agent: tafl.match("neural:ms=3600000", "random"),
        lambda agent: tafl.match(tafl.batched(first_moves), "neural:ms=3600000"),
        lambda agent: tafl.selfplay(first_move, games=10**8),
        lambda agent: tafl.search(tafl.Game(), "neural:ms=3600000"),
        lambda agent: tafl.solve(tafl.Game(), seconds=3600, max_plies=100),
        lambda agent: tafl.command("perft", depth=12),
        lambda agent: agent(tafl.Game()),
    ],
)
def test_another_thread_runs_during_a_long_call_and_ctrl_c_stops_it(call):
    agent = tafl.Agent("neural:ms=3600000")
    # A shell's background jobs ignore the signal, and Python then sets no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call(agent)
    assert agent(tafl.Game("brandubh", position="/2tK3/7/7/t6/7/7/7/", side="defenders")) == "d1-g1"
    assert tafl.match("random", "random", games=2).games == 2


def test_a_lambda_does_not_take_over_another_lambdas_games(tmp_path):
    tafl.match(lambda game: first_move(game), "random", games=2, out=tmp_path)
    with pytest.raises(ValueError, match="another lambda"):
        tafl.match(lambda game: "junk", "random", games=2, out=tmp_path)


def test_a_runs_rows_arrays_and_games_are_the_same_positions(tmp_path):
    tafl.selfplay("neural:nodes=100", variant="brandubh", games=6, out=tmp_path)
    run = tafl.read_run(tmp_path)
    planes, inputs = run.planes(), run.inputs()
    assert run.games.moves.tolist() == tafl.read_table(tmp_path / "games.csv").moves.tolist()
    for index, row in run.positions.iterrows():
        game = run.game(row.game, row.ply)
        assert (game.planes() == planes[index]).all() and (game.inputs() == inputs[index]).all()
        assert (game.to_move(row.action), game.side_to_move) == (row.move, row.side_to_move)
        assert np.isnan(row.defender_score) == (row.ply < 4)
    assert run.table("endings").games.sum() == 6 and len(run.table("game_lengths")) > 0


def test_a_table_keeps_names_that_look_like_formulas_or_like_nothing(tmp_path):
    (tmp_path / "table.csv").write_text("player,score\nNA,\n'=1+1,0.5\n'tis,1\n")
    table = tafl.read_table(tmp_path / "table.csv")
    assert table.player.tolist() == ["NA", "=1+1", "'tis"] and table.score.isna().tolist() == [True, False, False]
