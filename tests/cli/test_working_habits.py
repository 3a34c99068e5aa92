"""A study is run piecemeal, renamed, moved and kept among other files."""

import pytest

STUDY = """trials = 4
[mission]
time_budget = 30
search_cost = 1
sample_cost = 2
[environment]
type = "patchy"
success = [0.1, 0.9]
[policies.greedy]
[policies.random]
"""
CASES = (
    STUDY
    + """[cases.plain]
[cases."1.10"]
"environment.persistence" = 0.5
"policies.random.probability" = 0.2
[cases.changing]
"environment.change" = [{ at_time = 10, success = [0.9, 0.1] }]
"""
)


def test_cases_run_one_at_a_time_make_the_whole_study(sortie):
    whole = sortie.run(CASES, out="whole").stdout
    assert "kl_error" in whole
    for case in ["1.10", "changing", "plain"]:
        last = sortie.run(CASES, "--set", f"case={case}")
    assert last.stdout == sortie.run(CASES, "--set", "case=plain", out="plain").stdout
    assert "holds more than this run asked for" in last.stderr
    again = sortie.run(CASES)
    assert "Ran 0 new" in again.stderr and again.stdout == whole
    assert sortie.export() == sortie.export("whole")
    edited = CASES.replace("success =", "persistence = 0.1\nsuccess =", 1)
    assert "persistence was 0, and is now 0.1" in sortie.run(edited, status=2).stderr


def test_a_cases_policy_options_belong_to_that_policy(sortie):
    sortie.run(CASES)
    edited = CASES.replace("= 0.2", "= 0.3")
    assert "--redo random" in sortie.run(edited, status=2).stderr
    assert "Ran 12 new" in sortie.run(edited, "--redo", "random").stderr
    more = edited + '"policies.coin.probability" = 0.9\n[policies.coin]\ntype = "random"\n'
    assert "Ran 12 new" in sortie.run(more).stderr
    sortie.run(edited, "--trials", 5)
    sortie("run", "out", "--no-report")
    sortie.run(more, "--trials", 5, out="whole")
    assert sortie.export() == sortie.export("whole")


@pytest.mark.parametrize("name", ["p=0.3", "v1.5", 'say "hi"', "кот 猫"])
def test_set_reaches_a_policy_of_any_name(sortie, name):
    named = STUDY + f"[policies.'{name}']\ntype = 'random'\n"
    sortie.run(named, "--set", f"policies.{name}.probability=0", out="set")
    assert {row["samples"] for row in sortie.rows("set") if row["policy"] == name} == {"0"}

    sortie.run(named + f"[sweep]\npolicies.'{name}'.probability = [0, 1]\n")
    for key in [f"policies.{name}.probability", next(iter(sortie.rows()[0]))]:
        trace = sortie("trace", "out", "--policy", name, "--set", f"{key}=1", "--format", "jsonl")
        assert '"samples":10,' in trace.stdout


def test_a_users_summary_is_kept(sortie):
    sortie.write("out/summary.csv", "site,notes\n")
    assert "summary.kept-1.csv" in sortie.run(STUDY).stderr
    sortie.run(STUDY, "--trials", 5)
    kept = sortie.folder.glob("out/*.kept-*")
    assert [path.read_text() for path in kept] == ["site,notes\n"]


def test_a_run_that_fails_leaves_no_old_summary(sortie):
    endless = STUDY.replace("time_budget = 30", "sample_budget = 1")
    endless = endless.replace("search_cost = 1", "search_cost = 1e8")
    sortie.run(endless)
    sortie.run(endless, "--set", "policies.random.probability=0", "--redo", "random", status=2)
    assert not (sortie.folder / "out/summary.csv").exists()


def test_results_find_their_data_after_a_move(sortie):
    survey = STUDY.replace('"patchy"\nsuccess = [0.1, 0.9]', '"survey"\nfile = "log.csv"')
    sortie.write("old/plans/study.toml", survey)
    sortie.write("old/plans/log.csv", "class,outcome\na,1\nb,0\na,0\n")
    sortie("run", "old/plans/study.toml", "--out", "old/out", "--no-report")
    trace = sortie("trace", "old/out", "--policy", "greedy").stdout
    (sortie.folder / "old").rename(sortie.folder / "new")
    assert sortie("trace", "new/out", "--policy", "greedy").stdout == trace
    sortie("run", "new/out", "--trials", 5, "--no-report")
    (sortie.folder / "new/out").rename(sortie.folder / "alone")
    assert sortie("trace", "alone", "--policy", "greedy").stdout == trace


def test_merge_takes_a_folders_own_missions_with_its_shards(sortie):
    for shard in ["0/2", "1/2"]:
        sortie.run(STUDY, "--shard", shard)
    assert "Ran 0 new" in sortie("run", "out/shard-0-of-2", "--no-report").stderr
    sortie.run(STUDY, "--trials", 9)
    sortie("merge", "out", "--out", "all")
    assert sortie.export("all") == sortie.export()


def test_a_policys_option_is_compared_on_that_policy_alone(sortie):
    key = "policies.random.probability"
    sortie.run(STUDY + f'[sweep]\n"{key}" = [0, 1]\n')
    flags = ["compare", "out", "--by", key, "--metric", "samples"]
    assert sortie(*flags).stdout == sortie(*flags, "--where", "policy=random").stdout


def test_a_swept_time_is_pinned_in_any_unit(sortie):
    swept = STUDY + '[sweep]\n"mission.time_budget" = [30, "1min"]\n'
    sortie.run(swept)
    assert "Ran 0 new" in sortie.run(swept, "--set", "mission.time_budget=60").stderr


def test_a_key_without_its_table_is_pointed_there(sortie):
    assert "`mission.sample_cost`" in sortie.refusal(STUDY + "[sweep]\nsample_cost = [1, 2]\n")


def test_no_library_is_loaded_from_the_working_folder(sortie):
    sortie.write("libstdc++.so.6", "Somebody else's file.")
    assert sortie("--version").stdout
