"""However a study is divided, it exports the same bytes."""

import os
import subprocess

import pytest

from tests.cli.long_studies import STUDY, contents, everything


def test_shards_under_mpirun_merge_into_the_same_bytes(sortie):
    sortie.run(STUDY, out="whole")
    launcher = "mpirun --allow-run-as-root --oversubscribe -n 3".split()
    command = [sortie.program, "run", "study.toml", "--out", "parts", "--shard", "auto"]
    subprocess.run(launcher + command, cwd=sortie.folder, check=True, capture_output=True)
    assert [len(sortie.rows(f"parts/shard-{i}-of-3")) for i in range(3)] == [40, 40, 40]
    assert "Copied 120 missions" in sortie("merge", "parts", "--out", "out").stderr
    assert "Copied 0 missions" in sortie("merge", "parts", "--out", "out").stderr
    assert everything(sortie) == everything(sortie, "whole")


@pytest.mark.parametrize(
    ("variables", "folder"),
    [
        ("ARRAY_TASK_ID=7 ARRAY_TASK_MIN=1 ARRAY_TASK_STEP=3 ARRAY_TASK_COUNT=4", "shard-2-of-4"),
        ("PROCID=1 STEP_NUM_TASKS=2", "shard-1-of-2"),
        ("ARRAY_TASK_ID=1 ARRAY_TASK_COUNT=2 PROCID=0 STEP_NUM_TASKS=3", "shard-3-of-6"),
    ],
)
def test_a_shard_finds_its_place_under_slurm(sortie, variables, folder):
    sortie.write("study.toml", STUDY)
    slurm = dict(f"SLURM_{pair}".split("=") for pair in variables.split())
    sortie("run", "study.toml", "--out", "out", "--shard", "auto", env=os.environ | slurm)
    assert [path.name for path in (sortie.folder / "out").iterdir()] == [folder]


def test_merge_names_missing_shards_and_refuses_other_studies(sortie):
    sortie.run(STUDY, "--shard", "0/3", out="parts")
    sortie.run(STUDY, "--shard", "2/3", out="parts")
    assert "1/3" in sortie("merge", "parts", "--out", "out", status=2).stderr
    sortie.run(STUDY, "--shard", "1/3", "--seed", 2, out="parts")
    assert "seed was" in sortie("merge", "parts", "--out", "out", status=2).stderr
    assert not (sortie.folder / "out").exists()


def array_task(sortie, task, tasks, status=0):
    """One of the tasks of a job array, with the variables that Slurm would set."""
    step = tasks.step if isinstance(tasks, range) else 1
    array = {"ID": task, "MIN": tasks[0], "MAX": tasks[-1], "COUNT": len(tasks), "STEP": step}
    slurm = {f"SLURM_ARRAY_TASK_{name}": str(value) for name, value in array.items()}
    command = "run study.toml --out parts --shard auto".split()
    return sortie(*command, env=os.environ | slurm, status=status).stderr


@pytest.mark.parametrize(
    ("tasks", "failed"),
    [
        (range(4), range(2, 4)),
        (range(4), range(2)),
        (range(4), [3]),
        (range(1, 6), [1, 2, 5]),
        (range(10, 50, 10), [20, 40]),
    ],
)
def test_resubmitted_tasks_fill_the_missing_shards(sortie, tasks, failed):
    sortie.run(STUDY, out="whole")
    for task in set(tasks) - set(failed):
        array_task(sortie, task, tasks)
    for task in failed:
        array_task(sortie, task, failed)
    folders = sorted(path.name for path in (sortie.folder / "parts").iterdir())
    assert folders == [f"shard-{i}-of-{len(tasks)}" for i in range(len(tasks))]
    sortie("merge", "parts", "--out", "out")
    assert everything(sortie) == everything(sortie, "whole")


def test_an_array_that_repeats_no_single_earlier_one_divides_anew_or_is_refused(sortie):
    sortie.write("study.toml", STUDY)
    assert "has gaps" in array_task(sortie, 0, [0, 1, 5], status=2)
    assert "shard-0-of-3" in array_task(sortie, 0, range(3))
    assert "shard-0-of-5" in array_task(sortie, 0, range(5))
    assert "shard-1-of-3" in array_task(sortie, 1, range(3))
    assert "several earlier divisions" in array_task(sortie, 2, [2], status=2)


def test_a_refused_task_touches_nothing(sortie):
    sortie.run(STUDY, "--shard", "0/2", out="parts")
    before = contents(sortie.folder / "parts/shard-0-of-2")
    sortie.write("study.toml", "seed = 2\n" + STUDY)
    assert "seed was" in array_task(sortie, 1, range(1, 3), status=2)
    assert contents(sortie.folder / "parts/shard-0-of-2") == before


def test_a_bad_shard_is_refused_before_the_scenario_is_read(sortie):
    assert "--shard" in sortie("run", "absent.toml", "--shard", "2/2", status=2).stderr
