"""CPU timing and table printing for the benchmarks."""

import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SORTIE = ROOT / "build/sortie"


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least CPU time of several calls, child processes included."""

    def spent() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    times = []
    for _ in range(repeats):
        start = spent()
        work()
        times.append(spent() - start)
    return min(times)


def in_turns(*timers: Callable[[], float], rounds: int = 5) -> list[float]:
    """The least time of each timer. They take turns, so that a busy spell slows them all."""
    times = [[timer() for timer in timers] for _ in range(rounds)]
    return [min(each) for each in zip(*times, strict=True)]


def sortie(*arguments: object) -> str:
    """Runs the command line and returns what it printed."""
    done = subprocess.run([SORTIE, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return done.stdout


def run_seconds(scenario: Path, *arguments: object, repeats: int = 3) -> float:
    """The CPU time of a whole `run --no-report` into a new folder."""

    def run() -> None:
        with tempfile.TemporaryDirectory() as out:
            sortie("run", scenario, "--out", out, "--no-report", *arguments)

    return cpu_seconds(run, repeats)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints Markdown, a row as soon as it is ready."""
    print("| " + " | ".join(header) + " |")
    print("| --- " * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
    print()


def cost_of(*arguments: object) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of one command. GNU time keeps Python's own memory out."""
    with tempfile.NamedTemporaryFile("r") as peak:
        command = ["time", "-f", "%M", "-o", peak.name, str(SORTIE), *map(str, arguments)]
        quiet = subprocess.DEVNULL
        seconds = cpu_seconds(
            lambda: subprocess.run(command, stdout=quiet, stderr=quiet, check=True), repeats=1
        )
        return seconds, int(peak.read()) / 1024
