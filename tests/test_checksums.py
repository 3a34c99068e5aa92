"""Which edits to Sortie's own sources stop a study from resuming."""

import re
import shutil
import subprocess

import pytest

from tests.conftest import ROOT

LAYERS = ("sim", "agents", "environments", "analysis", "scenarios")


def checksums(folder):
    """What the build would compile in, for the sources in that folder."""
    files = sorted(str(f.relative_to(folder)) for x in LAYERS for f in folder.glob(x + "/**/*.?pp"))
    script = ["-DOUTPUT=out", "-DSYMBOL_VERSIONS=map", "-P", ROOT / "cmake/BuildIdentity.cmake"]
    subprocess.run(["cmake", "-DFILES=" + ";".join(files), *script], cwd=folder, check=True)
    text = (folder / "out").read_text()
    found = dict(re.findall(r'"agents/(.*)\.cpp", "(\w+)"', text))
    return found | {"simulation": re.search(r'simulation_checksum.*"(\w+)"', text)[1]}


@pytest.mark.parametrize(
    ("edited", "changed"),
    [
        ("analysis/report/page_style.hpp", []),
        ("analysis/statistics/ranking.cpp", []),
        ("agents/raster/sigma.cpp", ["raster/sigma"]),
        ("agents/models/transect/change_posterior.cpp", ["transect/bayes_change"]),
        ("sim/kernel/fibers/fair_link.cpp", ["simulation"]),
        ("analysis/metrics/transect.cpp", ["simulation"]),
        ("environments/formats/gdal/image.cpp", ["simulation"]),
    ],
)
def test_an_edit_changes_the_checksums_of_the_numbers_that_it_can_change(tmp_path, edited, changed):
    for layer in LAYERS:
        shutil.copytree(ROOT / layer, tmp_path / layer)
    before = checksums(tmp_path)
    (tmp_path / edited).write_text((ROOT / edited).read_text() + "\n")
    after = checksums(tmp_path)
    assert [name for name in before if before[name] != after[name]] == changed
