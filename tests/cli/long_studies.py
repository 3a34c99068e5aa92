"""Studies that are stopped, shared and divided, and what they must all export."""

import contextlib
import subprocess
import time

STUDY = """trials = 30
[mission]
time_budget = 60
search_cost = 0.1
[environment]
type = "patchy"
success = [0.001, 0.5, 0.001]
persistence = 0.3
change = [{ at_time = 30, success = [0.9, 0.001, 0.3] }]
[analysis]
checkpoints = [10, 30]
[sweep]
"mission.sample_cost" = [0.01, 1]
[policies.random]
[policies.change-aware]
"""
LONG = STUDY.replace("time_budget = 60", "time_budget = 50000").replace("= 30\n", "= 9000\n", 1)


def everything(sortie, out="out"):
    return [sortie.export(out, "--table", name) for name in ["missions", "checkpoints", "alarms"]]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@contextlib.contextmanager
def running(sortie, scenario, *arguments):
    """A run into `out`, which is killed on leaving."""
    sortie.write("study.toml", scenario)
    command = [sortie.program, "run", "study.toml", "--out", "out", "--no-report", *arguments]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=sortie.folder, **quiet) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for_rows(sortie, process):
    while not ((sortie.folder / "out/results.sqlite").exists() and sortie.rows()):
        assert process.poll() is None
        time.sleep(0.1)
