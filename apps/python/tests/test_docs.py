import doctest
import re
import subprocess
import sys
from pathlib import Path

import tafl
import tafl.pettingzoo


def test_every_public_name_has_a_docstring_and_every_example_gives_what_it_shows():
    names = {name: getattr(tafl, name) for name in tafl.__all__ if callable(getattr(tafl, name))}
    runner, parser = doctest.DocTestRunner(), doctest.DocTestParser()
    members = {
        f"{name}.{member}": getattr(kind, member)
        for name, kind in names.items()
        if isinstance(kind, type) and kind is not tafl.Step
        for member in vars(kind)
        if not member.startswith("_")
    }
    for name, thing in {"tafl": tafl, "pettingzoo": tafl.pettingzoo, **names, **members}.items():
        assert thing.__doc__, name
        runner.run(parser.get_doctest(thing.__doc__, dict(names), name, None, None))
    assert runner.failures == 0 and runner.tries > 40


def test_the_manuals_examples_give_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (Path(__file__).parents[3] / "docs/python.md").read_text()
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", manual, re.DOTALL))
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    runner.run(doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, None))
    assert runner.failures == 0 and runner.tries > 20


def test_the_stubs_describe_the_native_module(tmp_path):
    command = [sys.executable, "-m", "mypy.stubtest", "tafl._native"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout
