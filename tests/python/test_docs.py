"""Holds README.md and docs/ to the code: each fenced block, each ./dev command in the text, and each link."""

import json
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest

import vkfuse as vf

ROOT = Path(__file__).parents[2]
PAGES = {page: page.read_text() for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    page: Path
    kind: str  # its language, or "excerpt" for C, and for C++ that is indented in a list
    code: str
    before: str  # the text since the last block


def find_blocks():
    for page, text in PAGES.items():
        end = 0
        for fence in FENCE.finditer(text):
            indent, language, code = fence.groups()
            kind = "excerpt" if language == "c" or (indent and language == "cpp") else language
            yield Block(page, kind, textwrap.dedent(code), text[end : fence.start()])
            end = fence.end()


BLOCKS = list(find_blocks())


def blocks(kind):
    return [block for block in BLOCKS if block.kind == kind]


def each_block(kind):
    return pytest.mark.parametrize("block", blocks(kind), ids=lambda block: block.page.name)


def prose(page):
    return FENCE.sub("", PAGES[page])


def spans(text):
    return re.findall(r"`([^`]+)`", text)


def squeezed(text):
    return " ".join(text.split())


def read(names):
    """The text of these files, and of the C++ in these folders."""
    paths = [ROOT / name for name in names]
    files = [file for path in paths for file in (path.rglob("*.cpp") if path.is_dir() else [path])]
    return squeezed(" ".join(file.read_text() for file in files))


def paths_in(text):
    return [span for span in spans(text) if re.fullmatch(r"\w+/[\w./]*", span) and (ROOT / span).exists()]


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_no_block_escapes():
    assert {block.kind for block in BLOCKS} <= {"python", "text", "excerpt", "sh", "cpp", "cmake"}
    assert [page.name for page in PAGES if re.search("```|~~~", prose(page))] == []
    assert all(BLOCKS[k - 1].kind == "python" for k, block in enumerate(BLOCKS) if block.kind == "text")
    # tests/consumer runs the last two kinds, and sees only these.
    assert [block.code for block in blocks("cpp") + blocks("cmake") if "`" in block.code] == []
    assert [block.page.name for block in blocks("cpp")].count("README.md") == 1
    assert [block.page.name for block in blocks("cmake")] == ["building.md"]


@each_block("python")
def test_python_runs_and_prints_the_text_that_follows(block, tmp_path, monkeypatch):
    monkeypatch.delenv("VKFUSE_EMULATE", raising=False)  # it changes plans
    output = run(sys.executable, "-c", block.code, cwd=tmp_path)
    for following in BLOCKS[BLOCKS.index(block) + 1 :][:1]:
        assert following.kind != "text" or squeezed(output) == squeezed(following.code)


def test_a_tensor_prints_as_shown():
    printed = str(vf.asarray([[-1, -1, -1], [1, 1.25, 1.5]]))
    assert textwrap.indent(printed, "// ") in PAGES[ROOT / "docs/operations.md"]


@each_block("excerpt")
def test_an_excerpt_is_in_a_file_that_the_text_names(block):
    assert squeezed(block.code) in read(paths_in(block.before))


def test_the_steps_of_a_primitive_quote_their_files():
    rows = re.findall(r"^\|.*?\|(.*?)\|(.*)\|$", prose(ROOT / "docs/extending.md"), re.MULTILINE)
    quotes = [
        (span, where) for where, what in rows for span in spans(what) if re.search(r"(?i)\bhypot\b", span)
    ]
    assert quotes
    assert [quote for quote, where in quotes if quote not in read(paths_in(where))] == []


def find_commands():
    """Each command of a shell block, and each mention of ./dev in the text."""
    lines = [line for block in blocks("sh") for line in block.code.splitlines()]
    lines += [squeezed(span) for page in PAGES for span in spans(prose(page)) if span.startswith("./dev ")]
    return sorted({squeezed(command) for line in lines for command in line.split(" #")[0].split("&&")} - {""})


COMMANDS = find_commands()

# Most commands build, download or take minutes, so they are only checked. For each way that one may start, these
# files must know the names in it: they implement the command, or they run one like it in CI.
KNOWN_TO = {
    "./dev bench --peers": ["dev", "bench/peers/race.py"],
    "./dev bench": ["dev", "bench"],
    "./dev build": ["CMakeLists.txt", "examples"],
    "./dev check": ["tests"],
    "./dev exec": ["CMakeLists.txt", "examples", "tests/CMakeLists.txt"],
    "./dev pytest": ["tests/python/conftest.py"],
    "./dev run": ["examples/grade_photo"],
    "./dev test": ["dev", "cmake/matrix.sh"],
    "./dev": ["dev"],
    "bundle/run": ["cmake/bundle-run.sh", "api/settings.cpp", "tests"],
    "cmake": [".ci/check-package"],
    "ctest": [".ci/check-package"],
    "mpirun": ["tests/python/test_distributed.py"],
    "pip install": [".ci/check-pip", "CMakeLists.txt"],
    "python3 -m venv": [".ci/check-pip"],
    "source": [],
    "sudo apt-get install": ["dev", "cmake/dependencies.cmake"],
}
NAME = re.compile(
    r"""--[\w-]+ | VKFUSE_\w+ | \[[a-z_-]+\]      # long options, variables, Catch2's tags
    | (?<=dev\ build\ )\w+ | (?<=build/conda/)\w+  # targets
    | (?<=--on\ )[a-z\d,]+ | [\w-]+-(?:dev|venv)\b # configurations, Debian's packages""",
    re.VERBOSE,
)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_names_what_exists(command):
    call = re.sub(r"^(\w+=\S* )+", "", command)
    words = shlex.split(call)
    starts = [start for start in KNOWN_TO if f"{call} ".startswith(f"{start} ")]
    assert starts, "add it to KNOWN_TO"
    if words[0] == "./dev":
        assert re.search(rf"^  {words[1]} ", (ROOT / "dev").read_text(), re.MULTILINE)
    scripts = [word for word in words if word.endswith((".py", ".sh", ".md"))]
    known = read(KNOWN_TO[starts[0]] + scripts)
    for name in [name for found in NAME.findall(command) for name in found.split(",")]:
        if not re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", known):
            pytest.fail(f"{name} is not in {KNOWN_TO[starts[0]] + scripts}")


def documented(start):
    return next(shlex.split(command) for command in COMMANDS if command.startswith(start))


def test_comparing_two_runs(tmp_path):
    for name, milliseconds in (("before.json", 2), ("after.json", 1)):
        workloads = {"add": {"rounds_ms": {"vkfuse": [milliseconds] * 4}}}
        (tmp_path / name).write_text(json.dumps({"device": "", "scale": 1, "workloads": workloads}))
    assert "faster" in run(ROOT / "dev", *documented("./dev bench --compare before.json")[1:], cwd=tmp_path)


def test_training_on_a_text():
    arguments = documented("./dev python examples/training/characters.py")[2:]
    continued = run(sys.executable, *arguments, "--steps=1", cwd=ROOT)
    assert continued.startswith(PAGES[ROOT / "README.md"][:32])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for link in re.findall(r"\]\((?!https?:)(.*?)\)", re.sub(r"`[^`]+`", "", prose(page))):
        name, _, anchor = link.partition("#")
        target = (page.parent / name).resolve() if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_page_and_folder_is_listed():
    readme, layout = PAGES[ROOT / "README.md"], PAGES[ROOT / "docs/architecture.md"]
    assert [page.name for page in ROOT.glob("docs/*.md") if f"| [{page.name}]" not in readme] == []
    folders = re.findall(r"(?:vkfuse_folder|add_subdirectory)\(([\w/]+)", read(["CMakeLists.txt"]))
    listed = spans(" ".join(re.findall(r"^\|(.*?)\|", layout, re.MULTILINE)))
    assert {f"{folder}/" for folder in folders} <= set(listed)
