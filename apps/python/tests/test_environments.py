import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import tafl
from tafl.pettingzoo import env


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("variant", tafl.presets())
def test_every_preset_passes_pettingzoos_own_tests(variant):
    api_test(env(variant), num_cycles=300)
    seed_test(lambda: env(variant))


def final_rewards(tafl_env, moves):
    tafl_env.reset()
    for move in moves.split():
        tafl_env.step(tafl_env.unwrapped.game.to_action(move))
    seen = {}
    for agent in tafl_env.agent_iter():
        seen[agent] = tafl_env.last()[1:4]
        tafl_env.step(None)
    return seen


def test_the_winner_gets_1_and_the_loser_minus_1_and_a_game_that_is_cut_off_nothing():
    thrice = "d2-c2 d5-c5 c2-d2 c5-d5 " * 2
    assert final_rewards(env("brandubh"), thrice) == {"attackers": (1, True, False), "defenders": (-1, True, False)}
    assert set(final_rewards(env("brandubh", max_plies=1), "d2-c2").values()) == {(0, False, True)}


@pytest.mark.parametrize("variant", ["brandubh", "ashton", "fidchell", "berserk"])
def test_a_vector_of_games_goes_as_each_game_would(variant):
    vector, games = tafl.VectorEnv(variant, 20, max_plies=70), [tafl.Game(variant) for _ in range(20)]
    step, endings = vector.reset(seed=1), set()
    for _ in range(300):
        assert (step.planes == tafl.planes(games)).all() and (step.action_mask == tafl.action_masks(games)).all()
        assert step.side_to_move.tolist() == [game.side_to_move == "defenders" for game in games]
        actions = vector.sample()
        step = vector.step(actions)
        for index, game in enumerate(games):
            mover = game.side_to_move
            game.play(actions[index])
            reward = 0 if game.winner in (None, "draw") else 1 if game.winner == mover else -1
            outcome = (reward, game.winner is not None, game.winner is None and game.plies == 70)
            assert (step.reward[index], step.terminated[index], step.truncated[index]) == outcome
            if any(outcome):
                games[index] = tafl.Game(variant)
                endings.add(outcome)
    assert {(1, True, False), (0, False, True)} <= endings


def test_a_part_of_a_step_that_is_kept_is_never_written_over():
    vector = tafl.VectorEnv("tablut", 8)
    step = vector.reset(seed=1)
    kept = [step.planes[3, :2], memoryview(step.action_mask[5])]
    copies = [np.array(part) for part in kept]
    for _ in range(6):
        step = vector.step(vector.sample())
    assert all((np.asarray(part) == copy).all() for part, copy in zip(kept, copies, strict=True))


@pytest.mark.parametrize("size", [5, 9, 19])
def test_the_arrays_hold_the_pieces_and_the_legal_moves_on_any_board(size):
    middle, empty = size // 2, f"{size}/" * (size // 2 - 1)
    rules = tafl.Rules("brandubh", {"board": f"/1t{size - 2}/{empty}t{middle - 1}K{middle - 1}T/{empty}{size - 2}t1/"})
    vector = tafl.VectorEnv(rules, 4, opening_plies=3)
    step = vector.reset(seed=2)
    for index in range(4):
        game = vector.game(index)
        assert np.flatnonzero(step.action_mask[index]).tolist() == sorted(map(game.to_action, game.legal_moves()))
        assert step.planes[index, :3].sum(axis=(1, 2)).tolist() == [game.position.count(letter) for letter in "tTK"]


def test_a_berserker_keeps_the_turn_and_has_a_plane_and_an_action_to_stop():
    game = tafl.Game("berserk", position="/11/1Nt1t6/11/11/11/5K5/11/11/11/9c1/11/", side="defenders", moves=["b2-d2"])
    assert (game.side_to_move, game.berserker, game.kind_on("d2")) == ("defenders", "d2", "knight")
    assert [game.to_move(action) for action in np.flatnonzero(game.action_mask())] == ["d2-d2", "d2-f2"]
    assert [np.argwhere(plane).tolist() for plane in game.planes()[7:]] == [[[9, 9]], [[1, 3]], [[1, 3]]]
    game.play(game.to_action("d2-d2"))
    assert (game.side_to_move, game.berserker) == ("attackers", None)


def test_a_seed_fixes_the_openings():
    vector = tafl.VectorEnv("tablut", 50, opening_plies=4)
    first, again, other = (vector.reset(seed).planes for seed in [1, 1, 2])
    assert (first == again).all() and (first != other).any() and vector.game(49).plies == 4


def test_one_bad_action_moves_no_game():
    vector = tafl.VectorEnv("tablut", 3)
    good = vector.sample().tolist()
    for actions, cause in [
        ([*good[:2], 1], "game 2: a1-b1 is illegal"),
        ([*good[:2], -5], "no action -5"),
        (good[:2], "3 games, and 2 actions"),
        (np.array(good, float), "not float64"),
        ([good], "shape"),
    ]:
        with pytest.raises(ValueError, match=cause):
            vector.step(actions)
    assert vector.game(0).plies == 0
    with pytest.raises(ValueError, match="from 1 to 131072"):
        tafl.VectorEnv("tablut", 10**12)
