"""The two raster experiments against NumPy and SciPy, and how cost grows with the points."""

import csv
import io
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tests.benchmarks.peers import raster_peer
from tests.benchmarks.timing import (
    ROOT,
    cost_of,
    cpu_seconds,
    in_turns,
    print_table,
    run_seconds,
    sortie,
)

EXPERIMENTS = [ROOT / f"scenarios/paper/raster_{mode}.toml" for mode in ("pool", "stream")]
PEER_TRIALS = 2
TRIALS = 20
MISSION = "[mission]\nsample_budget = 20\nquick_dwell = 1.5\nlong_dwell = 30\n"
POLICIES = {
    "pool": "grid random max-entropy gp-ei gp-max-mean agmm agmm-add-classes agmm-p-wrong "
    "entropy-planner cone-planner",
    "stream": "grid random sigma agmm-p-wrong paced-entropy paced-cone rule",
}


def save_minerals(folder: Path) -> Path:
    """The experiments' raster as a table for the peer, from a trace that samples every point."""
    scenario = folder / "all.toml"
    scenario.write_text(
        '[mission]\nmode = "stream"\ntime_budget = 1e9\nquick_dwell = 1\nlong_dwell = 1\n'
        '[environment]\ntype = "minerals"\n[policies.grid]\n'
    )
    lines = sortie("trace", scenario, "--policy", "grid", "--format", "jsonl").splitlines()
    readings = [event for event in map(json.loads, lines) if event["event"] == "reading"]
    rows = [[*reversed(divmod(event["site"], 180)), *event["reading"]] for event in readings]
    table = folder / "minerals.csv"
    np.savetxt(table, rows, "%d", ",", header="x,y,Mg,Al,Si,S,Cl,Ca,Ti,Mn,Fe", comments="")
    return table


def exported(out: Path | str, table: str = "missions") -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(sortie("export", out, "--table", table))))


def peer_seconds(*arguments: object) -> float:
    command = [sys.executable, raster_peer.__file__, *map(str, arguments)]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    return cpu_seconds(
        lambda: subprocess.run(command, env=one_thread, check=True, capture_output=True), 1
    )


def trial_seconds(*extra: str) -> float:
    flags = ["--trials", TRIALS, "--threads", 1, *extra]
    return sum(run_seconds(path, *flags, repeats=1) for path in EXPERIMENTS) / TRIALS


def whole_study(table: Path) -> Iterator[list[str]]:
    """The peer's imports are not counted against it."""
    whole, imports, *ours = in_turns(
        lambda: peer_seconds(table, PEER_TRIALS),
        lambda: peer_seconds("--help"),
        lambda: trial_seconds("--set", "analysis.checkpoints=[]"),
        trial_seconds,
        rounds=3,
    )
    peer = (whole - imports) / PEER_TRIALS
    labels = ["the peer's work", "as shipped, with checkpoints too"]
    for label, seconds in zip(labels, ours, strict=True):
        yield [label, f"{peer:.2f}", f"{seconds:.3f}", f"{peer / seconds:.1f}×"]


def scoring(table: Path, policy: str, samples: int, folder: Path) -> list[str]:
    """Sortie's time is what one checkpoint adds to a mission, so it covers every metric."""
    scenario = folder / "scoring.toml"
    scenario.write_text(f'{MISSION}[environment]\ntype = "minerals"\n[policies.{policy}]\n')
    trials = 600 // samples
    plain = [f"--set=mission.sample_budget={samples + 1}", "--threads=1", f"--trials={trials}"]
    scored = [*plain, f"--set=analysis.checkpoints=[{samples}]"]
    ours = (run_seconds(scenario, *scored) - run_seconds(scenario, *plain)) / trials

    out = folder / f"{policy}-{samples}"
    sortie("run", scenario, "--out", out, "--no-report", *scored[:2], scored[-1], "--trials=1")
    chosen = [int(pick["point"]) for pick in exported(out, "picks")[:samples]]
    truth = np.loadtxt(table, delimiter=",", skiprows=1)[:, 2:]
    errors = []
    peer = cpu_seconds(lambda: errors.append(raster_peer.reconstruction_error(truth, chosen)))
    stored = float(exported(out, "checkpoints")[0]["reconstruction_error"])
    np.testing.assert_allclose(stored, errors[0], rtol=1e-7)
    return [f"{policy}, {samples} samples", f"{peer:.3f}", f"{ours:.4f}", f"{peer / ours:.1f}×"]


def growth(environment: str, mode: str, folder: Path) -> list[str]:
    """Two trials of every policy on two threads."""
    scenario = folder / "growth.toml"
    scenario.write_text(
        f'{MISSION}mode = "{mode}"\n[environment]\n{environment}\n'
        + "".join(f"[policies.{name}]\n" for name in POLICIES[mode].split())
        + ('when = "Ti / Fe > 0.3"' if mode == "stream" else "")
    )
    with tempfile.TemporaryDirectory() as out:
        options = ["--out", out, "--no-report", "--trials=2", "--threads=2"]
        seconds, megabytes = cost_of("run", scenario, *options)
        points = int(exported(out)[0]["points"])
    microseconds = seconds / points * 1e6
    return [mode, f"{points:,}", f"{seconds:.2f}", f"{microseconds:.1f}", f"{megabytes:.0f}"]


def growing_rasters() -> list[str]:
    if "SORTIE_DATA_DIR" not in os.environ:
        return [f'type = "minerals"\nwidth = 980\nheight = {rows}' for rows in (33, 130, 520)]
    scan = Path(os.environ["SORTIE_DATA_DIR"]).resolve() / "rasters/uxrf_nw13_33"
    return [
        f"type = 'raster'\nfile = '{scan}'\ncrop.y = [0, {rows - 1}]" for rows in (33, 130, 520)
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table = save_minerals(folder)
        print_table(
            ["both experiments, CPU s a trial", "peer", "Sortie", "ratio"], whole_study(table)
        )
        print_table(
            [
                "scoring 30,600 points, CPU s",
                "scipy.optimize.nnls",
                "Sortie",
                "ratio",
            ],
            (
                scoring(table, policy, samples, folder)
                for policy, samples in [
                    ("max-entropy", 20),
                    ("agmm", 20),
                    ("random", 20),
                    ("max-entropy", 90),
                ]
            ),
        )
        print_table(
            ["every policy, 2 trials", "points", "CPU s", "µs a point", "peak MB"],
            (growth(raster, mode, folder) for mode in POLICIES for raster in growing_rasters()),
        )
