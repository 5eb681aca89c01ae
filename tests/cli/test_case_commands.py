import json

import pytest


def test_cases_are_added_once_and_join_the_shipped_ones(judge, stored_cases):
    pasted = '[["E","E","M"]]\n[0,0]\n'
    assert "B 1 M" in judge("cases", "add", "-", stdin=pasted, status=0).stdout
    assert "already there" in judge("cases", "add", "-", stdin=pasted, status=0).stdout
    assert f"All good: {len(stored_cases) + 1} cases" in judge("cases", "check", status=0).stdout


def test_cases_check_names_every_case_that_play_cannot_reach(judge, write):
    write(
        "odd.json",
        '[{"name": "a", "board": ["EB"], "click": [0, 0]}, {"board": ["EX"], "click": [0, 0]}]',
    )
    error = judge("cases", "check", "odd.json", status=2).stderr
    assert 'odd.json: case 1 "a": not standard: the B at [0, 1]' in error
    assert "case 2" in error


@pytest.mark.slow
def test_cases_added_at_once_all_survive(judge, write, tmp_path):
    pastes = [write(f"{n}.txt", "E" * n + "M\n0 0") for n in range(1, 9)]
    adders = [judge.start("cases", "add", path) for path in pastes]
    assert all("Added" in adder.communicate(timeout=90)[0] for adder in adders)
    assert len(json.loads((tmp_path / "cases/mine.json").read_text())["cases"]) == 8


def test_duplicates_are_counted_and_not_listed(judge):
    shown = judge("cases", "add", "-", stdin="EM\n0 0\n\n" * 30, status=0).stdout
    assert shown.count("already there") == 1
    assert "Skipped 29 cases" in shown
