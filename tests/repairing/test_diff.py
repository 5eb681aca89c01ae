import shutil
import subprocess
import textwrap

import pytest
from helpers import FIXTURES, RIGHT
from other_slips import slipped

WRONG = slipped("floods from digits")


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a b.py",
            "\ufeff# é\n".encode()
            + slipped("no return at the end").rstrip().replace("\n", "\r\n").encode(),
        ),
        ("a.md", "Mine:\n\n" + textwrap.indent(f"```\n{WRONG}```\n", "> ", lambda _: True)),
        ("a.py", f"some prose here\n{WRONG}print 'scratch', update_board([['E']], [0, 0])\n"),
    ],
    ids=["windows", "markdown", "prose and Python 2"],
)
@pytest.mark.slow
def test_patch_applies_the_diff_and_the_file_is_then_accepted(
    judge, write, tmp_path, name, content
):
    write(name, content)
    diff = judge.json("explain", name, status=1)["solutions"][0]["repair"]["diff"]
    subprocess.run(
        ["patch", "--binary", name], input=diff.encode(), cwd=tmp_path, check=True, timeout=60
    )
    judge("grade", name, status=0)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
@pytest.mark.parametrize(
    "content",
    [
        (FIXTURES / "hints/crlf.py").read_bytes(),
        (FIXTURES / "hints/tabs.py").read_bytes(),
        RIGHT.replace('else "B"', 'else "b"  # vidé, sûr').encode("latin-1"),
    ],
    ids=["CRLF", "tabs", "Latin-1"],
)
def test_what_fix_prints_can_be_piped_to_patch(judge, write, tmp_path, content):
    write("it.py", content)
    shell = ["sh", "-c", '"$@" explain it.py --fix | patch', "sh", *judge.command]
    subprocess.run(shell, cwd=tmp_path, env=judge.env, check=True, timeout=100)
    judge("grade", "it.py", status=0)
