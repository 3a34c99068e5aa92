"""The examples in the manual run, page by page, each page in a scratch folder.

A block whose first line is a comment with a file name is saved as that file. `sh` blocks must
succeed. In a `console` block, each `$` command must print every line shown under it. `bash` blocks
need a cluster, an installation or real data, and are not run.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@each_page
def test_the_examples_run(sortie, page):
    if page.name == "learning.md":
        pytest.importorskip("gymnasium")
    build = sortie.program.parent
    (sortie.folder / "scenarios").symlink_to(ROOT / "scenarios")
    (sortie.folder / "build").symlink_to(build)
    (sortie.folder / "bin").mkdir()
    (sortie.folder / "bin/python3").symlink_to(sys.executable)
    (sortie.folder / "bin/python").symlink_to(sys.executable)
    environment = os.environ | {
        "PATH": f"{build}:{sortie.folder / 'bin'}:{os.environ['PATH']}",
        "PYTHONPATH": str(build / "python"),
        "CMAKE_PREFIX_PATH": str(build),
    }

    def shell(script):
        command = ["bash", "-e", "-o", "pipefail", "-c", script]
        both = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run(command, cwd=sortie.folder, env=environment, **both)

    for language, text in BLOCK.findall(page.read_text()):
        if name := re.match(r"(?:#|//) ([\w/.-]+\.\w+)\n", text):
            sortie.write(name[1], text[name.end() :] if language == "csv" else text)
        elif language == "sh":
            done = shell(text)
            assert done.returncode == 0, done.stdout
        elif language == "console":
            for example in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, *shown = example.splitlines()
                printed = shell(command).stdout
                assert [line for line in shown if line.strip(" …") not in printed] == [], printed


@each_page
def test_the_links_lead_somewhere(page):
    for file, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())
    ):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_excerpt_of_the_added_world_is_its_code():
    [excerpt] = [
        t for kind, t in BLOCK.findall((ROOT / "docs/worlds.md").read_text()) if kind == "cpp"
    ]
    source = (ROOT / "tests/plug_ins/drills/mission.cpp").read_text()
    assert " ".join(excerpt.split()) in " ".join(source.split())


def test_the_reference_page_is_current(sortie):
    """Renew it with `build/sortie list --markdown > docs/reference.md`."""
    assert sortie("list", "--markdown").stdout == (ROOT / "docs/reference.md").read_text()
