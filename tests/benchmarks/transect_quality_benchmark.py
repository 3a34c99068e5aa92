"""How good the transect policies are: the paper's Tables 3 and 4, and the policies beyond it."""

import io
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from tests.benchmarks.timing import ROOT, print_table, sortie

SEED = 2027  # The defaults were tuned on others.
POLICIES = "always random greedy uniform foraging change-aware budget-aware bayes-change".split()
COSTS = ["mission.sample_cost", "mission.search_cost"]


def paper(experiment: int) -> str:
    """A paper scenario without its policies."""
    text = (ROOT / f"scenarios/paper/foraging_{experiment}.toml").read_text()
    return re.sub(r"^\[policies.*", "", text, flags=re.MULTILINE)


def run(
    scenario: str,
    policies: list[str],
    trials: int,
    *flags: str,
    seed: int = SEED,
    rows: bool = False,
) -> pd.DataFrame:
    """Each mission's row, or else the mean of each metric by sweep point and policy."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "study.toml")
        file.write_text(scenario + "".join(f"\n[policies.{name}]" for name in policies))
        options = ["--out", folder, "--no-report", "--trials", trials, "--seed", seed]
        sortie("run", file, *options, *flags)
        table = sortie("export", folder) if rows else Path(folder, "summary.csv").read_text()
        return pd.read_csv(io.StringIO(table), dtype={"case": str})


def means(summary: pd.DataFrame, metric: str) -> pd.Series:
    return summary[summary.metric == metric].groupby("policy")["mean"].mean()


def tables_3_and_4() -> Iterator[list[str]]:
    """Control minus foraging, in ten runs of the paper's 50 trials."""
    for experiment in (1, 2):
        policies = ["greedy", "uniform", "foraging"]
        runs = {s: run(paper(experiment), policies, 50, seed=s, rows=True) for s in range(1, 11)}
        missions = pd.concat(runs, names=["seed"]).reset_index("seed")
        cell = ["seed", "case", *COSTS]
        errors = missions.pivot(index=[*cell, "trial"], columns="policy", values="hoeffding_error")
        for control in policies[:2]:
            cells = (errors[control] - errors.foraging).groupby(cell).agg(["mean", "std"])
            effects = (cells["mean"] / cells["std"])[cells["std"] > 1e-12]
            yield [str(experiment), control, f"{cells['mean'].mean():.3f}", f"{effects.mean():.2f}"]


def gap_to_optimum() -> list[str]:
    optima = pd.read_csv(ROOT / "tests/reference/transect/dp_optimum.csv").mean()
    optimum = (5 * optima["optimum_uniform_arrivals"] + 6 * optima["optimum_0.6_0.3_0.1"]) / 11
    both = pd.concat(run(paper(i), ["foraging", "budget-aware"], 2000) for i in (1, 2))
    foraging, ours = means(both, "hoeffding_error")[["foraging", "budget-aware"]]
    closed = (foraging - ours) / (foraging - optimum)
    return [f"{foraging:.4f}", f"{ours:.4f}", f"{optimum:.4f}", f"{closed:.1%}"]


def changes() -> Iterator[list[str]]:
    """Experiment 3's costs and arrivals, with these success rates in equal stretches."""
    for rates in (
        [[0.001, 0.5, 0.001], [0.001, 0.001, 0.3]],
        [[0.2, 0.5, 0.8], [0.7, 0.5, 0.3]],
        [[0.02, 0.1, 0.95], [0.5, 0.1, 0.95], [0.5, 0.7, 0.4]],
        [[0.5, 0.5, 0.5], [0.5, 0.5, 0.2]],
    ):
        later = [f"{{at_time={100 * i / len(rates)},success={r}}}" for i, r in enumerate(rates)][1:]
        policies = ["change-aware", "bayes-change"]
        start = f"--set=environment.success={rates[0]}"
        steady, changing = (
            run(paper(3), policies, 20_000, start, f"--set=environment.change=[{listed}]")
            for listed in ("", ",".join(later))
        )
        columns = [
            means(steady, "alarms"),
            means(changing, "detection_delay"),
            means(changing, "kl_error"),
        ]
        name = " → ".join("/".join(map(str, each)) for each in rates)
        yield [name, *(f"{old:.3g} → {new:.3g}" for old, new in (c[policies] for c in columns))]


def worlds() -> Iterator[tuple[str, str, pd.DataFrame]]:
    costs = paper(1).split("[cases")[0].replace("arrival = [1, 1, 1]", "")
    for classes, skew in [(2, 0), (6, 0), (20, 0), (2, 2), (6, 1), (20, 1)]:
        success = f"--set=environment.success={[(k + 0.5) / classes for k in range(classes)]}"
        arrival = f"--set=environment.arrival={[(k + 1.0) ** -skew for k in range(classes)]}"
        name = f"{classes} classes, {'skewed' if skew else 'even'}"
        yield name, "hoeffding_error", run(costs, POLICIES, 200, success, arrival)
    budget = "[mission]\nsearch_cost = 1\nsample_cost = 2\nsample_budget = 30\ntime_budget = 250\n"
    patchy = "[environment]\ntype = 'patchy'\nsuccess = [0.001, 0.5, 0.999]\narrival = [6, 3, 1]"
    yield "30 containers", "hoeffding_error", run(budget + patchy, POLICIES, 2000)
    yield "experiment 3", "kl_error", run(paper(3), POLICIES, 2000)
    for survey in ("jura", "meuse") if "SORTIE_DATA_DIR" in os.environ else ():
        file = Path(os.environ["SORTIE_DATA_DIR"]).resolve() / f"surveys/{survey}_points.csv"
        log = f"[environment]\ntype = 'survey'\nfile = '{file}'"
        yield f"{survey.title()} survey", "kl_error", run(budget + log, POLICIES, 2000)


def against_foraging() -> None:
    """A table for each of the two verdicts."""
    tables: list[list[list[str]]] = [[], []]
    for name, second, summary in worlds():
        for table, metric in zip(tables, ("rmse", second), strict=True):
            mean = means(summary, metric)
            ratios = (f"{mean[p] / mean['foraging']:.3f}" for p in POLICIES)
            table.append([name, f"`{metric}`", *ratios])
    for table in tables:
        print_table(["world", "metric", *POLICIES], table)


def main() -> None:
    print_table(["experiment", "control", "reduced error", "effect size"], tables_3_and_4())
    print_table(["foraging", "budget-aware", "optimum", "gap closed"], [gap_to_optimum()])
    print_table(["success rates", "false alarms", "delay", "kl_error"], changes())
    against_foraging()
