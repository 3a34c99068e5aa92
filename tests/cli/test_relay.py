"""Seeded fleets: on both engines, against a fluid model, and what must hold in every one."""

import json
import math
import random
import re
from collections import defaultdict, deque
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from tests.conftest import Sortie

CASES = 1000
TICK = 1e-6
ON_SIMGRID = ("--set", "mission.engine=simgrid")
MAKING = ("reading", "request")
ACTIVITIES = ("drive", "compute", "sample", "raster", "ground_wait", "storage_wait")

# The rovers take 1, 3 and 5 samples before the first pass.
THREE_ROVERS = """
trials = 1
[mission]
time_budget = 60
sample_cost = 0
sample_bytes = 200
[environment]
type = "terrain"
width = 12
height = 4
patch_size = 2
success = [0.2, 0.8]
[rovers]
count = 3
speed = 1
waypoints = [[[0, 0]], [[0, 1], [2, 1]], [[0, 2], [4, 2]]]
[relay]
bandwidth = 100
passes = [{ start = 10, duration = 10 }, { start = 40, duration = 10 }]
[policies.always]
"""


def test_200_600_and_1000_bytes_finish_at_16_44_and_48(sortie):
    sortie.write("study.toml", THREE_ROVERS)
    lines = sortie("trace", "study.toml", "--policy", "always", "--format", "jsonl").stdout
    events = map(json.loads, lines.splitlines())
    finished = {e["rover"]: e["time"] for e in events if e["event"] == "downlink"}
    assert finished == {"1": 16, "2": 44, "3": 48}


def draw_case(seed):
    """Even seeds have round numbers, so that transfers often end exactly with a pass."""
    draw = random.Random(seed)
    # Some missions last years, where a double has few digits to spare.
    scale = draw.choice([1, 1, 1, 1000, 1_000_000])

    def time(low, high):
        return scale * (round(draw.uniform(low, high), 3) if seed % 2 else draw.randint(low, high))

    passes, end = [], 0
    for _ in range(draw.randint(1, 3)):
        passes.append({"start": round(end + time(0, 8), 3), "duration": time(1, 6)})
        end = passes[-1]["start"] + passes[-1]["duration"]
    rate = draw.choice([50, 100, 200, 300]) if seed % 2 == 0 else draw.uniform(30, 400)
    size = scale * (100 * draw.randint(1, 3) if seed % 2 == 0 else draw.randint(20, 400))
    relay = {"bandwidth": rate, "light_time": time(0, 3), "passes": passes}
    if draw.random() < 0.8:
        relay["period"] = round(end + time(0, 5), 3)
    rovers = {
        "count": draw.randint(1, 4),
        "speed": 1,
        "class_speed": {"class 2": 0.5},
        "route": "survey" if seed % 2 == 0 else "random",
        "decision_work": time(0, 1),
        "processor_speed": 1,
        "when_full": draw.choice(["wait", "drop"]),
    }
    if draw.random() < 0.5:
        rovers["storage"] = size * draw.randint(1, 4) + draw.choice([0, size // 2])
    mission = {
        "time_budget": round(time(30, 70), 3),
        "sample_cost": time(0, 3),
        "sample_bytes": size,
        "mode": draw.choice(["onboard", "onboard", "shared", "ground"]),
    }
    ground = {"planning_delay": time(0, 4), "request_bytes": draw.choice([0, 50 * scale])}
    return {"mission": mission, "rovers": rovers, "relay": relay, "ground": ground, "cell": scale}


class Flown:
    """A case, with the events and metrics of its mission."""

    def __init__(self, case, events, metrics):
        self.case, self.events, self.metrics = case, events, metrics
        self.deadline = case["mission"]["time_budget"]
        self.light = case["relay"]["light_time"]
        period = exact(case["relay"].get("period", 2 * self.deadline))
        self.passes = [
            (start, start + exact(each["duration"]))
            for turn in range(math.ceil(self.deadline / period) + 1)
            for each in case["relay"]["passes"]
            if (start := turn * period + exact(each["start"])) <= exact(self.deadline)
        ]

    def of(self, *kinds):
        return [event for event in self.events if event["event"] in kinds]

    def kept(self):
        """The products that were not dropped, by rover."""
        products = defaultdict(list)
        dropped = {(event["rover"], event["time"]) for event in self.of("drop")}
        for event in self.of(*MAKING):
            if event["event"] == "request" or (event["rover"], event["time"]) not in dropped:
                products[event["rover"]].append(event)
        return products


def exact(seconds):
    return Fraction(round(seconds / TICK), 10**6)


def inline(value):
    """As TOML."""
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {inline(each)}' for key, each in value.items()) + "}"
    return f"[{', '.join(map(inline, value))}]" if isinstance(value, list) else json.dumps(value)


def study_of(seeds):
    """A case for each seed."""
    lines = ["trials = 1", "policies.random.probability = 0.8"]
    lines += [re.search(r"\[environment][^[]*\[.*", THREE_ROVERS)[0], "[cases]"]
    for seed in seeds:
        case = draw_case(seed)
        keys = {"seed": seed, "environment.cell_size": case.pop("cell")}
        keys |= {f"{table}.{key}": v for table in case for key, v in case[table].items()}
        lines.append(f"{seed} = {inline(keys)}")
    return "\n".join(lines)


def trace_of(sortie, seed, *arguments):
    return sortie.trace(sortie.write(f"{seed}.toml", study_of([seed])), "random", *arguments)


@pytest.fixture(scope="module")
def flown(tmp_path_factory):
    sortie = Sortie(tmp_path_factory.mktemp("relay"))

    def fly(seed):
        *events, end = trace_of(sortie, seed)
        return Flown(draw_case(seed), events, end["metrics"])

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(fly, range(CASES)))


def test_both_engines_export_the_same_bytes(sortie):
    study = study_of(range(CASES)) + "\n[policies.foraging]\n[analysis]\ncheckpoints = [10, 25]"
    sortie.run(study)
    sortie.run(study, *ON_SIMGRID, out="simgrid")
    for table in ("missions", "checkpoints"):
        assert sortie.export("out", "--table", table) == sortie.export("simgrid", "--table", table)


def test_both_engines_give_the_same_events_in_order_of_time(sortie, flown):
    for seed, mission in enumerate(flown[:60]):
        assert trace_of(sortie, seed, *ON_SIMGRID)[:-1] == mission.events
    for mission in flown:
        times = [event["time"] for event in mission.events]
        assert times == sorted(times)


def fluid_model(mission):
    """When each product is sent, by rover, in exact arithmetic."""
    rate = Fraction(mission.case["relay"]["bandwidth"])
    queues = {
        rover: deque([exact(product["time"]), Fraction(product["bytes"])] for product in products)
        for rover, products in mission.kept().items()
    }
    sent = defaultdict(list)
    for now, end in mission.passes:
        end = min(end, exact(mission.deadline))
        while end - now > exact(TICK) / 2:  # Nothing starts on the tick at which a pass ends.
            heads = {rover: queue[0] for rover, queue in queues.items() if queue}
            sending = {rover: head for rover, head in heads.items() if head[0] <= now}
            then = min(
                [end]
                + [made for made, _ in heads.values() if made > now]
                + [now + left * len(sending) / rate for _, left in sending.values()]
            )
            for rover, head in sending.items():
                head[1] -= (then - now) * rate / len(sending)
                if head[1] == 0 or (then == end and head[1] < Fraction(1, 1000)):
                    queues[rover].popleft()
                    sent[rover].append(then)
            now = then
    return sent


def test_downlink_times_match_a_fluid_model(flown):
    transfers = with_a_pass = 0
    for mission in flown:
        found = defaultdict(list)
        for event in mission.of("downlink"):
            found[event["rover"]].append(event["time"])
        expected = fluid_model(mission)
        assert found.keys() == expected.keys(), str(mission.case)
        ends = {end for _, end in mission.passes}
        for rover, times in expected.items():
            assert found[rover] == pytest.approx(times, rel=0, abs=2 * TICK), str(mission.case)
            transfers += len(times)
            with_a_pass += sum(time in ends for time in times)
    print(transfers, "transfers, of which", with_a_pass, "end exactly with a pass")
    assert transfers > 10_000 and with_a_pass > 500


def test_every_byte_is_delivered_stored_or_dropped(flown):
    for mission in flown:
        arrived = [e for e in mission.of("downlink") if e["arrives"] <= mission.deadline]
        made, delivered, dropped = (
            sum(event["bytes"] for event in events)
            for events in (mission.of(*MAKING), arrived, mission.of("drop"))
        )
        found = [mission.metrics[f"{k}_bytes"] for k in ("collected", "delivered", "dropped")]
        assert found == [made, delivered, dropped]
        assert mission.metrics["stored_bytes"] == made - delivered - dropped >= 0


def test_storage_never_overflows_and_drops_only_when_full(flown):
    drops = 0
    for mission in flown:
        capacity = mission.case["rovers"].get("storage", math.inf)
        size = mission.case["mission"]["sample_bytes"]
        dropped = {(event["rover"], event["time"]) for event in mission.of("drop")}
        gone = [e for e in mission.of("downlink") if e["product"] == "sample"]
        kept = defaultdict(int)
        for event in mission.of("reading"):
            rover, time = event["rover"], event["time"]
            aboard = kept[rover] - sum(e["rover"] == rover and e["time"] <= time for e in gone)
            fits = (aboard + 1) * size <= capacity
            assert fits == ((rover, time) not in dropped), str(mission.case)
            kept[rover] += fits
        assert not dropped or mission.case["rovers"]["when_full"] == "drop"
        drops += len(dropped)
    assert drops > 100


def test_each_rovers_activities_add_up_to_its_time(flown):
    for mission in flown:
        case, spent = mission.case, dict.fromkeys(ACTIVITIES, 0)
        asks = case["mission"]["mode"] == "ground"
        clocks, places = defaultdict(float), {}
        for event in mission.of("request", "decision", "wait", "reading"):
            rover, steps = event["rover"], {}
            if event["event"] == ("request" if asks else "decision"):
                place = divmod(event["site"], 12)
                metres = case["cell"] * math.dist(place, places.get(rover, place)) or case["cell"]
                places[rover] = place
                steps["compute"] = 0 if asks else case["rovers"]["decision_work"]
                # A request does not tell the class, so either speed may apply.
                gap = event["time"] - clocks[rover] - steps["compute"]
                slow = gap > 1.5 * metres if asks else event["cue"] == "class 2"
                steps["drive"] = round(metres * (2 if slow else 1), 6)
            elif event["event"] == "wait":
                steps[event["for"] + "_wait"] = event["time"] - event["since"]
            elif event["event"] == "reading":
                steps["sample"] = case["mission"]["sample_cost"]
            for activity, seconds in steps.items():
                clocks[rover] += seconds
                spent[activity] += seconds
            assert abs(clocks[rover] - event["time"]) < TICK, case
            assert event["time"] <= mission.deadline
        found = {activity: mission.metrics[activity + "_time"] for activity in ACTIVITIES}
        assert found == pytest.approx(spent, rel=0, abs=10 * TICK)
        assert abs(mission.metrics["time_used"] - max(clocks.values())) < TICK


def earliest_news(mission, downlink):
    """Down to Earth, back up, and then down to the rovers in a pass."""
    back = exact(downlink["time"]) + 2 * exact(mission.light)
    if mission.case["mission"]["mode"] == "ground":
        back += exact(mission.case["ground"]["planning_delay"])
    return min((max(start, back) for start, end in mission.passes if end > back), default=math.inf)


def test_no_one_learns_of_a_sample_before_it_could_arrive_or_twice(flown):
    lessons = 0
    for mission in flown:
        mode = mission.case["mission"]["mode"]
        assert mode != "onboard" or not mission.of("news")
        if mode == "onboard":
            continue
        arrivals = defaultdict(lambda: math.inf)
        for event in mission.of("downlink"):
            if event["product"] == "sample":
                key = event["rover"], event["site"]
                arrivals[key] = min(arrivals[key], earliest_news(mission, event))
        known = defaultdict(set)
        for event in mission.of("news", "reading", "decision"):
            own, now = known[event["rover"]], exact(event["time"])
            if event["event"] == "news":
                assert arrivals[event["from"], event["site"]] <= now, str(mission.case)
                assert event["site"] not in own
                lessons += 1
            if event["event"] == "news" or (event["event"], mode) == ("reading", "shared"):
                own.add(event["site"])
            elif event["event"] == "decision" and mode == "shared":
                assert own >= {site for (_, site), time in arrivals.items() if time <= now}, str(
                    mission.case
                )
    assert lessons > 1000


def test_the_ground_learns_even_a_rovers_own_sample_as_news(flown):
    for mission in (m for m in flown if m.case["mission"]["mode"] == "ground"):
        sampled, heard = defaultdict(set), defaultdict(set)
        for event in mission.of("news", "reading", "decision"):
            rover = event["rover"]
            if event["event"] == "decision":
                assert sampled[rover] <= heard[rover], str(mission.case)
            else:
                (heard if event["event"] == "news" else sampled)[rover].add(event["site"])


def test_the_ground_answers_in_the_first_pass_after_a_round_trip(flown):
    answers = 0
    for mission in (m for m in flown if m.case["mission"]["mode"] == "ground"):
        asked = defaultdict(deque)
        for event in mission.of("downlink"):
            if event["product"] == "request":
                asked[event["rover"]].append(earliest_news(mission, event))
        for event in mission.of("decision"):
            answer = asked[event["rover"]].popleft()
            assert exact(event["time"]) == answer
            answers += 1
    assert answers > 1000


def test_a_spot_counts_once(flown):
    for mission in flown:
        sites = [event["site"] for event in mission.of("reading")]
        assert mission.metrics["samples"] == len(set(sites))
        assert mission.metrics["duplicate_samples"] == len(sites) - len(set(sites))
        arrived = {
            event["site"]
            for event in mission.of("downlink")
            if event["product"] == "sample" and event["arrives"] <= mission.deadline
        }
        assert mission.metrics["delivered_samples"] == len(arrived)
    assert sum(mission.metrics["duplicate_samples"] for mission in flown) > 100
