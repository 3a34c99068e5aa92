"""After an edit to a policy, a rerun never gives the old numbers."""

import shutil
import sys
from pathlib import Path

import pytest

import sortie

MINE = """
import dataclasses, functools, pathlib, re
from numpy.random import rand
import sortie
import my_model

LIMITS = {"first": 11}
PATTERN = re.compile("21")
SEEN = {}

@dataclasses.dataclass
class Settings:
    offset: int = 12

@functools.cache
def threshold():
    return 13

def adder(amount):
    return lambda value: value + amount

add = adder(14)

class Base(sortie.TransectPolicy):
    def learn(self, class_id, success):
        SEEN[class_id] = 15, rand  # It holds a generator that each process seeds anew.

@sortie.policy("edited")
class Mine(Base):
    table = sortie.option("")

    def decide(self, class_id, situation):  # Samples early on.
        weight = int((pathlib.Path(__file__).parent / "weight.txt").read_text())
        limit = LIMITS["first"] + Settings().offset + threshold() + my_model.bias() + weight
        limit += len(PATTERN.pattern)
        return add(situation.time_left) > limit - 50

def unrelated():
    return 17
"""
FILES = {
    "code/mine.py": MINE,
    "code/my_model.py": "def bias():\n    return 16",
    "code/weight.txt": "18",
    "table.csv": "19",
}


@pytest.fixture
def rerun(cli, transect, monkeypatch):
    """Runs the study with one piece of text replaced, as a new process would."""
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def call(old="", new="", **keywords):
        for name, text in FILES.items():
            cli.write(name, text.replace(old, new))
        for name in ("mine", "my_model"):
            sys.modules.pop(name, None)
        study = transect({"edited": {"table": "table.csv"}, "greedy": {}})
        return sortie.run(study, "out", plugins="code/mine.py", **keywords)

    return call


@pytest.mark.parametrize("old", ["50", *map(str, [11, 12, 13, 14, 15, 16, 18, 19, 21])])
def test_an_edit_to_anything_that_the_policy_uses_is_noticed(rerun, old):
    rerun()
    with pytest.raises(sortie.InputError, match="--redo edited"):
        rerun(old, "60")
    assert rerun(old, "60", redo="edited").missions_run == 4


@pytest.mark.parametrize("edit", [(), ("17", "60"), ("  # Samples early on.", "\n\n")])
def test_comments_and_unused_code_are_no_edit(rerun, edit):
    rerun()
    assert rerun(*edit).missions_run == 0


def test_another_process_resumes_the_study(rerun, cli, python):
    rerun()
    script = (
        "import sortie; print(sortie.run('out', trials=5, plugins='code/mine.py').missions_run)"
    )
    assert python("-c", script).stdout == "2\n"


def test_in_a_notebook_a_changed_global_is_an_edit_but_a_filled_cache_is_not(transect):
    cell = {"__name__": "__main__", "sortie": sortie, "LIMIT": 10, "CACHE": {}}
    exec(
        "@sortie.policy('cell')\n"
        "class Cell(sortie.TransectPolicy):\n"
        "    def decide(self, class_id, situation):\n"
        "        return CACHE.setdefault(class_id, True) and situation.time_left > LIMIT",
        cell,
    )
    study = transect({"cell": {}})
    old = sortie.run(study, "out").missions
    assert sortie.run(study, "out").missions_run == 0
    cell["LIMIT"] = 20
    with pytest.raises(sortie.InputError, match="--redo cell"):
        sortie.run(study, "out")
    assert (sortie.run(study, "out", redo="cell").missions["samples"] < old["samples"]).all()


def test_a_users_cache_is_left_as_it_is(rerun):
    rerun()
    threshold = sys.modules["mine"].threshold
    assert threshold.cache_info().currsize == 1
    sortie.run("out", trials=6)
    assert threshold.cache_info().misses == 1


def test_a_library_that_is_rebuilt_once_loaded_is_refused(cli, python):
    built = cli.program.parent / "plug_ins"
    shutil.copy(built / "libforaging.so", "libmine.so")
    shutil.copy(built / "libedited.so", "libnew.so")
    script = """if True:
        import os, sortie
        mine = {"policies.foraging.type": "my-foraging"}
        sortie.run("first_study", "old", trials=1, set=mine, plugins="libmine.so")
        os.replace("libnew.so", "libmine.so")
        sortie.run("first_study", "new", trials=1, set=mine)
    """
    assert "has changed since this process loaded it" in python("-c", script, status=1).stderr
    assert Path("old").exists() and not Path("new").exists()
