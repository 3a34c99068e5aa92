"""Tunes an option with SciPy's optimiser, and judges the result on trials that it has not seen.

Run it with `python3 tune_a_policy.py`.
"""

from typing import Any

from scipy.optimize import minimize_scalar

import sortie

SCENARIO: dict[str, Any] = {
    "mission": {"time_budget": 100, "search_cost": 0.2, "sample_cost": 4},
    "environment": {"type": "patchy", "arrival": [30, 10, 3, 1], "success": [0.2, 0.7, 0.4, 0.6]},
    "analysis": {"metric": "rmse"},
}


def error(chance: float) -> float:
    """Every call meets the same trials, so the optimiser sees a curve that stays the same."""
    study = {**SCENARIO, "policies": {"random": {"probability": chance}}}
    return sortie.run(study, trials=5000, seed=1, keep=False).missions["rmse"].mean()


if __name__ == "__main__":
    best = minimize_scalar(error, bounds=(0.01, 1), options={"xatol": 0.02}).x
    print(f"The best chance of sampling is {best:.2f}\n")

    # Its score on the tuning trials flatters it, so the verdict takes another seed.
    policies = {"random": {}, "tuned": {"type": "random", "probability": best}}
    print(sortie.run({**SCENARIO, "policies": policies}, trials=5000, seed=2, keep=False))
