"""Caching missions drawn at random, to judge the policies for rocks on."""

import random

SLOPES = "slope_speed = [[15, 0.018], [20, 0.0146], [25, 0.005]]"
POWER = "[power]\nbattery = 2000\nreserve = 0.3\ngenerator = 110\nidle = 50\ndrive = 130"
POLICIES = ["cache-all", "cache-greedy", "cache-planner"]


def rocks(draw: random.Random, count: int) -> str:
    kinds = draw.randint(2, 5)
    values = sorted(round(10 * draw.random() ** 2, 1) for _ in range(kinds - 1))
    if draw.random() < 0.25:
        values[0] = -draw.randint(1, 5)

    def prior() -> list[float]:
        weights = [draw.uniform(0.3, 1) / (1 + kind) for kind in range(kinds)]
        return [round(weight / sum(weights), 3) for weight in weights]

    return f"""
        [rocks]
        count = {count}
        kinds = {[f"kind {kind}" for kind in range(kinds)]}
        value = {[*values, 10]}
        prior = {draw.choice([prior(), [prior(), prior(), prior()]])}
        repeat_value = {draw.choice([1, 1, 0.9, 0.7, 0.5])}
        """


def instruments(draw: random.Random, tubes: int, coring: float, leg: float) -> str:
    camera = f"""
        [instruments.camera]
        reads = "rocks"
        cost = {coring * draw.uniform(0.03, 0.2):.0f}
        accuracy = {draw.uniform(0.7, 1):.2f}
        half_distance = {leg * draw.uniform(0.5, 4):.0f}
        range = {leg * draw.choice([2, 4, 100]):.0f}
        needs_daylight = true
        """
    arm = f"""
        [instruments.arm]
        reads = "rocks"
        cost = {coring * draw.uniform(0.2, 0.6):.0f}
        accuracy = {draw.uniform(0.9, 1):.2f}
        range = 1
        power = 50
        """
    corer = f"""
        [instruments.corer]
        collects = true
        uses = {tubes}
        cost = {coring:.0f}
        power = 150
        """
    return draw.choice([camera, camera + arm, camera + arm, arm]) + corer


def mission(seed: int) -> str:
    """It has time for a quarter to all of its rocks, and tubes for a tenth to half of them."""
    draw = random.Random(seed)
    side, count = draw.randint(30, 60), draw.randint(12, 70)
    tubes = max(2, round(count * draw.uniform(0.1, 0.5)))
    leg = 0.8 * side * 10 / count**0.5
    coring = draw.uniform(1, 5) * 3600
    seconds = side * 10 / 0.012 + count * draw.uniform(0.25, 1) * (leg / 0.015 + coring / 2)
    has_sols, has_slopes, has_depot = (draw.random() < chance for chance in (0.4, 0.6, 0.7))
    sols = f'daylight = ["7h", "17h"]\n{POWER}' if has_sols else ""
    return f"""
        [mission]
        time_budget = {seconds * (2.4 if has_sols else 1):.0f}
        {sols}
        [environment]
        type = "terrain"
        width = {side}
        height = {side}
        cell_size = 10
        classes = ["a", "b", "c"]
        {"elevation = { length_scale = 120, sd = 14, roughness = 0.2 }" if has_slopes else ""}
        [rovers]
        {SLOPES if has_slopes else "speed = 0.018"}
        start = [[2, {draw.randrange(side)}]]
        {f"finish = [{draw.randrange(side)}, {draw.randrange(side)}]" if has_depot else ""}
        {rocks(draw, count)}
        {instruments(draw, tubes, coring, leg)}
        """ + "".join(f"[policies.{name}]\n" for name in POLICIES)
