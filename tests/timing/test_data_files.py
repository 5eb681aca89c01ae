"""A solution's data files are part of its program, and an old version runs with its own."""

import pytest
from helpers import doing

from minejudge.languages.registry import LANGUAGES
from minejudge.timing.identity import data_files

PAUSING = doing("if len(board) == 60: time.sleep(PAUSE)", "PAUSE = float(open('pause.txt').read())")
RACE = "--family", "dense", "--size", 60


@pytest.mark.parametrize(
    ("language", "code", "named"),
    [
        ("python", "open('a.txt')", ["a.txt"]),
        ("python", "open(f'{here}/a.txt')", ["a.txt"]),
        ("python", "Path(__file__).parent / 'data' / name", ["data/b.bin"]),
        ("python", r"open('data\\b.bin')", ["data/b.bin"]),
        ("python", "# a.txt\n'Reads no data.'\ndata = '.' + '/' + '..'", []),
        ("javascript", "fs.readFileSync(`${__dirname}/a.txt`)", ["a.txt"]),
        ("java", 'class A { File f = new File("./data/b.bin"); }', ["data/b.bin"]),
        ("cpp", 'ifstream in("a.txt");', ["a.txt"]),
    ],
)
def test_the_data_files_are_those_that_a_string_in_the_code_names(
    write, tmp_path, language, code, named
):
    write("a.txt", "1"), write("data/b.bin", b"\xff")
    assert list(data_files(LANGUAGES[language], {"it": code}, tmp_path)) == named


def test_a_revision_gets_its_own_data_files_and_of_todays_only_the_ignored(
    versions, write, tmp_path, commit, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    write("kata/it.py", "names = 'tables', 'added.txt', 'made.bin', '../above.txt', '../../out'")
    (
        write("kata/tables/a.bin", b"\xff\0"),
        write("above.txt", "old"),
        write(".gitignore", "made.bin"),
    )
    commit()
    for name in (
        "kata/tables/a.bin",
        "kata/tables/b.bin",
        "kata/added.txt",
        "kata/made.bin",
        "above.txt",
    ):
        write(name, "new")
    old, _ = versions.pair(("kata/it.py@HEAD",))
    folder = old.path.parent
    assert sorted(path.name for path in folder.rglob("*")) == [
        "a.bin",
        "it.py",
        "made.bin",
        "tables",
    ]
    assert (folder / "tables/a.bin").read_bytes() == b"\xff\0"
    assert (folder / "../above.txt").read_text() == "old"


@pytest.mark.slow
def test_the_gate_believes_a_race_of_one_code_with_other_data(judge, write, commit):
    write("solutions/mine.py", PAUSING), write("solutions/pause.txt", "0.001")
    commit()
    write("solutions/pause.txt", "0.03")
    found = judge.json("compare", "mine", *RACE, "--fail-on-slower", status=1)
    [summary] = found["solutions"]
    assert (found["old"], summary["slower"], summary["is_the_same_code"]) == ("mine@HEAD", 1, False)


@pytest.mark.slow
def test_a_saved_version_whose_data_has_changed_is_measured_but_not_raced(judge, write):
    write("solutions/mine.py", PAUSING)
    for pause in "0.001", "0.03":
        write("solutions/pause.txt", pause)
        judge("bench", "--quick", *RACE, status=0)
    [summary] = judge.json("compare", "--fail-on-slower", status=1)["solutions"]
    assert (summary["slower"], summary["is_the_same_code"]) == (1, False)
    assert "pause.txt has changed" in judge("compare", "mine@1", "mine", status=2).stderr
    [summary] = judge.json("compare", "mine@2", "mine", *RACE, status=0)["solutions"]
    assert summary["is_the_same_code"]
