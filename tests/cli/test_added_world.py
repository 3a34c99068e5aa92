"""A world that a plug-in adds, built from tests/plug_ins/drills."""

import pandas
import pytest


@pytest.fixture
def plug_in(sortie):
    return ("--plugin", sortie.program.parent / "plug_ins/libdrills.so")


@pytest.fixture
def study(sortie, plug_in):
    return sortie("new", "drills", *plug_in).stdout


def test_its_actors_share_the_link(sortie, plug_in, study):
    """Three cores of 100 bytes are made at 3 s, and take 7.5 s at 40 bytes a second. Only then is
    there room for the next, which take 2 s to drill."""
    sortie.run(study, *plug_in, "--set", "mission.time_budget=25", "--trials", 1)
    cores = sortie.frame("out", "--table", "cores").query("policy == 'eager'")
    assert list(cores.sent) == [10.5] * 3 + [20] * 3
    assert sortie.frame().set_index("policy").ice["eager"] == pytest.approx(cores.ice.sum())


def test_it_resumes_to_the_same_bytes_on_any_threads_and_either_engine(sortie, plug_in, study):
    sortie.run(study, *plug_in, "--trials", 8, "--threads", 1)
    assert "Ran 24 new" in sortie.run(study, *plug_in, "--threads", 3).stderr
    sortie.run(study, *plug_in, "--set", "mission.engine=simgrid", out="simgrid")
    for table in ("missions", "cores"):
        assert sortie.export("out", "--table", table) == sortie.export("simgrid", "--table", table)


def test_it_is_compared_without_the_plug_in(sortie, plug_in, study):
    sortie.run(study + '[analysis]\nbaseline = "choosy"', *plug_in)
    compared = sortie.compare().loc["ice"]
    assert compared["rank"]["choosy"] == 1
    assert compared.difference["eager"] < 0


def test_its_figure_is_drawn_with_the_plug_in_and_missed_aloud_without(sortie, plug_in, study):
    sortie.run(study, *plug_in)
    page = sortie.folder / "out/report.html"
    sortie("report", "out")
    assert "Figures of the drills world are left out" in page.read_text()
    sortie("report", "out", *plug_in)
    assert "The cores sent home" in page.read_text()
    drawn = pandas.read_csv(sortie.folder / "out/figures/cores.csv")
    stored = sortie.frame("out", "--table", "cores").query("trial == 0")
    assert list(drawn.ice) == pytest.approx(list(stored.ice))


def test_it_is_traced_described_and_checked_like_a_built_in(sortie, plug_in, study):
    sortie.run(study, *plug_in)
    *events, end = sortie.trace("out", "choosy", *plug_in)
    assert [event["rover"] for event in events[:3]] == ["1", "2", "3"]
    assert end["metrics"]["ice"] == float(sortie.rows()[20]["ice"])
    assert "mission (drills scenario)" in sortie("describe", "mission", *plug_in).stdout
    assert sortie("conform", "frosty", *plug_in).stdout.count("passed") == 5
    assert "`drills`" in sortie.refusal(study, *plug_in, "--set", "mission.drill=2")
    assert "`baseline`" in sortie.refusal(study, *plug_in, "--set", "analysis.baselin=eager")
    assert "needs --plugin" in sortie.refusal(study)


def test_a_changed_world_makes_a_different_study(sortie, plug_in, study):
    library = sortie.write("libmine.so", plug_in[1].read_bytes())
    sortie.run(study, "--plugin", library)
    library.write_bytes(library.read_bytes() + b"\0")
    message = sortie.run(study, "--plugin", library, status=2).stderr
    assert "the code of the world has changed" in message
