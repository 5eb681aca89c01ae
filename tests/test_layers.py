import ast
import os
import subprocess
import sys

import pytest
from helpers import ROOT

from minejudge.languages.registry import LANGUAGES

CORE = [
    "kata",
    "files",
    "results",
    "runner",
    "syntax",
    "languages",
    "reading",
    "grading",
    "timing",
    "views",
    "editing",
]
FEATURES = ["explaining", "repairing", "marking", "play", "workbench", "testing"]
LEVELS = {
    name: level for level, name in enumerate([*CORE, FEATURES[0], "judging", *FEATURES[1:], "cli"])
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path}: a relative import would slip past this check"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_every_package_is_a_layer():
    assert {path.parent.name for path in ROOT.glob("minejudge/*/__init__.py")} == set(LEVELS)


@pytest.mark.parametrize("layer", LEVELS)
def test_a_layer_imports_only_from_those_below_it(layer):
    for path in (ROOT / "minejudge" / layer).rglob("*.py"):
        used = {name.split(".")[1] for name in imports(path) if name.startswith("minejudge.")}
        above = {other for other in used - {"launcher"} if LEVELS[other] > LEVELS[layer]}
        assert above == set(), path


def test_an_accepted_grade_loads_no_feature(tmp_path):
    code = "import sys; from minejudge.cli import run_command; run_command(['grade', 'bitboard']); print(*sys.modules)"
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    shown = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env, text=True)
    assert "1 accepted" in shown
    assert not [name for name in FEATURES if f"minejudge.{name}" in shown.split()]


def test_the_runner_knows_no_expected_answer():
    used = {name for path in ROOT.glob("minejudge/runner/**/*.py") for name in imports(path)}
    assert not [
        name for name in used if name.startswith(("minejudge.kata.rules", "minejudge.kata.case"))
    ]


def test_the_kata_does_no_input_or_output():
    used = {
        name.split(".")[0] for path in ROOT.glob("minejudge/kata/*.py") for name in imports(path)
    }
    assert used.isdisjoint({"os", "sys", "io", "pathlib", "time", "subprocess", "json"})


def test_only_the_list_of_languages_imports_one_from_outside_its_folder():
    for path in ROOT.glob("minejudge/**/*.py"):
        for name in imports(path):
            parts = name.split(".")
            if (
                parts[:2] == ["minejudge", "languages"]
                and ROOT.joinpath(*parts[:3], "language.py").exists()
            ):
                assert parts[2] in path.parts or path.name == "registry.py", path


def test_grading_imports_no_heavy_library():
    code = "import sys, minejudge.cli.judging, minejudge.explaining.explain; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "minejudge.explaining.wrong_cells" in loaded
    assert not {"hypothesis", "numpy", "matplotlib", "textual", "pytest"}.intersection(loaded)


def test_a_languages_suffixes_stand_in_its_own_folder_alone():
    suffixes = {
        suffix
        for language in LANGUAGES.values()
        for suffix in language.suffixes + language.products
    }
    for path in ROOT.glob("minejudge/**/*.py"):
        if path.relative_to(ROOT).parts[1] != "languages" or path.parent.name == "languages":
            nodes = ast.walk(ast.parse(path.read_text("utf-8")))
            assert not suffixes & {
                node.value for node in nodes if isinstance(node, ast.Constant)
            }, path


def test_the_tests_mirror_the_package():
    assert {path.parent.name for path in ROOT.glob("tests/*/test_*.py")} == {*LEVELS, "solutions"}
