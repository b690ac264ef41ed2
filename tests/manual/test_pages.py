"""The manual's links lead somewhere, and its snippets run, a page at a time in an empty folder.

Commands that train are cut short, unless COGMAP_MANUAL_IN_FULL is set.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ["COGMAP_BUILD"])
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

SHORTER = {
    "simulate forest": "walk.frames=1500",
    "train out/long.data": "train.frames=20 --set train.batch=1",
    "train": "train.frames=3000",
    "slam": "slam.frames=5000",
    "map": "map.frames=5000",
    "analyze": "decoder.epochs=1",
}
# Other tests do what these do: installing, building, and running every example.
ELSEWHERE = re.compile(r"\./run (demo|test|bench|lint)|install|meson|\.ci/|tests/|cogmap run ")
# What a page's reader is taken to have.
GIVEN = {
    "formats.md": "cogmap simulate corridor --set walk.frames=20 -o site.dataset",
    "recordings.md": f"for day in monday tuesday; do install -Dt $day {ROOT}/docs/report.png; done",
    "video.md": f"""for name in first later; do
        cogmap simulate corridor --set walk.frames=120 --set seed=$((++n)) -o walk
        {sys.executable} -c 'import cogmap; cogmap.Dataset.load("walk").frames.tofile("raw")'
        ffmpeg -v error -f rawvideo -pix_fmt rgb24 -s 64x64 -i raw $name.mp4
    done""",
}
GIVEN["python.md"] = GIVEN["video.md"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def shortened(line):
    for command, setting in SHORTER.items():
        if f"cogmap {command}" in line and "COGMAP_MANUAL_IN_FULL" not in os.environ:
            return f"{line} --set {setting}"
    return line


def programs(page):
    for block in blocks(page, "sh"):
        if not ELSEWHERE.search(block):
            lines = block.replace("\\\n", "").replace("./run cogmap", "cogmap").splitlines()
            yield ["bash", "-ec", "\n".join(map(shortened, lines))]
    for block in blocks(page, "python"):
        yield [sys.executable, "-c", block]
    for block in blocks(page, "c"):
        link = f"-L{BUILD}/src -lcogmap && ./a.out" if "int main" in block else "-c"
        compile_it = f'cc -std=c11 -Wall -Werror -I{ROOT}/include -xc - <<<"$1" {link}'
        yield ["bash", "-ec", compile_it, "bash", block]


@pytest.mark.parametrize("page", [p for p in PAGES if any(programs(p))], ids=lambda page: page.name)
def test_snippets_run(page, tmp_path):
    environment = os.environ | {
        "PATH": f"{BUILD}/src/cli:{os.environ['PATH']}",
        "LD_LIBRARY_PATH": f"{BUILD}/src",
        "PYTHONPATH": f"{ROOT}/bindings/python",
    }
    for program in [["bash", "-ec", GIVEN.get(page.name, "")], *programs(page)]:
        done = subprocess.run(
            program, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{program[-1]}\n{done.stderr}"
