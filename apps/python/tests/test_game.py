import copy
import multiprocessing
import pickle
import random
import xml.etree.ElementTree as xml

import numpy as np
import pytest

import tafl


def random_games(variant, seed=1, plies=120):
    """Each position of a random game."""
    game, dice = tafl.Game(variant), random.Random(seed)
    while game.winner is None and game.plies < plies:
        yield game.copy()
        game.play(dice.choice(game.legal_moves()))
    yield game


@pytest.mark.parametrize("variant", tafl.presets())
def test_the_mask_and_the_planes_agree_with_the_game(variant):
    games = list(random_games(variant))
    size = games[0].rules.size
    for game, planes, mask in zip(games, tafl.planes(games), tafl.action_masks(games), strict=True):
        assert sorted(map(game.to_move, np.flatnonzero(mask))) == sorted(game.legal_moves())
        assert sorted(map(game.to_action, game.legal_moves())) == np.flatnonzero(mask).tolist()
        assert (planes == game.planes()).all() and (mask == game.action_mask()).all()
        assert (planes[3] == (game.side_to_move == "defenders")).all()
        for rank, file in np.ndindex(size, size):
            piece = game.piece_on(f"{chr(97 + file)}{rank + 1}")
            assert planes[:3, rank, file].tolist() == [piece == kind for kind in ["attacker", "defender", "king"]]


def test_an_action_is_a_square_a_line_and_a_place_on_it():
    game = tafl.Game("brandubh")
    assert np.unravel_index(game.to_action("d2-c2"), (7, 7, 2, 7)) == (1, 3, 0, 2)
    assert np.unravel_index(game.to_action("b4-b7"), (7, 7, 2, 7)) == (3, 1, 1, 6)


def test_a_position_that_has_occurred_before_is_marked():
    game = tafl.Game("brandubh", moves="d2-c2 d5-c5 c2-d2")
    assert not game.planes()[4].any()
    game.play("c5-d5")
    assert game.planes()[4].all()


def test_the_networks_inputs_tell_positions_apart():
    games = list(random_games("tablut"))
    inputs = tafl.inputs(games)
    assert len(np.unique(inputs, axis=0)) == len({game.position for game in games})
    assert (inputs[5] == games[5].inputs()).all()


def test_changes_may_be_text_or_python_values():
    as_text = tafl.Rules("copenhagen", {"exit_fort": "false", "quiet_limit": "50", "throne.crossed_by": "king"})
    as_values = tafl.Rules("copenhagen", {"exit_fort": False, "quiet_limit": 50, "throne.crossed_by": ["king"]})
    assert as_text == as_values != tafl.Rules("copenhagen")
    assert len({as_text, as_values}) == 1


def test_a_rules_file_is_a_variant(tmp_path):
    (tmp_path / "mine.toml").write_text('base = "tablut"\nking.armed = "no"\n')
    assert tafl.Game(tmp_path / "mine.toml").rules == tafl.Rules("tablut", {"king.armed": "no"})


def test_a_game_keeps_its_rules_and_its_past_through_a_pickle():
    rules = tafl.Rules("brandubh", {"king.armed": "no"})
    game = tafl.Game(rules, position="/7/3t3/7/3K3/3T3/7/7/", side="defenders", moves="d5-c5 d2-c2 c5-d5 c2-d2")
    for twin in [pickle.loads(pickle.dumps(game)), copy.deepcopy(game)]:
        assert (twin.rules, twin.rules.name, twin.moves) == (rules, rules.name, game.moves)
        for move in game.moves:
            twin.play(move)
        assert twin.reason == "repetition"
    assert game.winner is None


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_games_and_agents_cross_to_other_processes(method):
    games = list(random_games("brandubh", plies=4))
    with multiprocessing.get_context(method).Pool(2) as pool:
        moves = pool.map(tafl.Agent("neural:nodes=100"), games)
    assert all(move in game.legal_moves() for move, game in zip(moves, games, strict=True))


def test_a_position_draws_itself():
    picture = xml.fromstring(tafl.Game("brandubh")._repr_svg_())
    assert len(picture.findall(".//{http://www.w3.org/2000/svg}circle")) == 13


def test_an_illegal_move_changes_nothing_and_a_legal_one_can_be_taken_back():
    game = tafl.Game("brandubh")
    with pytest.raises(ValueError, match="d1-d3 is illegal: the piece on d2 is in the way"):
        game.play("d1-d3")
    game.play(np.int64(game.to_action("d2-c2")))
    assert (game.undo(), game.position) == ("d2-c2", tafl.Game("brandubh").position)


def game():
    return tafl.Game("brandubh")


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: tafl.Rules("tablot"), ValueError, "did you mean `tablut`"),
        (lambda: tafl.Rules("tablut", {"king.taken": 2}), ValueError, "king.taken_by"),
        (lambda: tafl.Rules(9), TypeError, "a variant is"),
        (lambda: tafl.Rules("no/such.toml"), ValueError, "such.toml"),
        (lambda: tafl.Game("tablut", position="/7/7/7/3K3/7/7/7/"), ValueError, "played on 9x9"),
        (lambda: tafl.Game("tablut", side="white"), ValueError, "attackers, defenders"),
        (lambda: tafl.Game("tablut", moves=[1]), TypeError, "moves is text"),
        (lambda: game().play("z99-a1"), ValueError, "not a move"),
        (lambda: game().play("s1-s19"), ValueError, "off the 7x7 board"),
        (lambda: game().play(-1), ValueError, "from 0 to 685"),
        (lambda: game().play(0), ValueError, "leaves a1 where it is"),
        (lambda: game().play(1.0), TypeError, "not float"),
        (lambda: game().play(None), TypeError, "not NoneType"),
        (lambda: game().undo(), ValueError, "no move"),
        (lambda: game().to_action("a1-a9"), ValueError, "off the"),
        (lambda: game().piece_on("k11"), ValueError, "off the"),
        (lambda: tafl.planes([]), ValueError, "at least one"),
        (lambda: tafl.planes([game(), tafl.Game("tablut")]), ValueError, "mix brandubh and tablut"),
        (lambda: tafl.search("d1-d2"), TypeError, "tafl.Game"),
        (lambda: tafl.search(game(), "neural:node=5"), ValueError, "did you mean `nodes`"),
        (lambda: tafl.solve(game(), seconds=float("nan")), ValueError, "seconds"),
        (lambda: tafl.Agent("neural:net=missing.net"), ValueError, "missing.net"),
        (lambda: tafl.Book("tablut").moves(game()), ValueError, "tablut"),
        (lambda: tafl.read_run("no-such-run"), ValueError, "no such run"),
        (lambda: tafl.command("serve"), ValueError, "in a terminal"),
        (lambda: tafl.command("perft", dept=2), ValueError, "--depth"),
    ],
)
def test_bad_input_raises_an_error_that_names_the_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_a_game_that_went_on_past_a_repetition_can_be_searched(tmp_path):
    (tmp_path / "game.txt").write_text("d2-c2 c4-c5 c2-d2 c5-c4 " * 2 + "d2-b2 c4-c6")
    tafl.command("import", str(tmp_path / "game.txt"), variant="brandubh", out=tmp_path / "run")
    game = tafl.read_run(tmp_path / "run").game(0)
    assert tafl.search(game, "heuristic:depth=1").best_move.split("x")[0] in game.legal_moves()
