import csv
from xml.etree import ElementTree

from minejudge.kata.verdict import Verdict
from minejudge.results.model import SolutionResult, Sweep
from minejudge.views.exports import to_csv, to_junit


def test_an_incomplete_sweep_shows_in_the_exports():
    results = [SolutionResult("it", "it.py", "", Verdict.AC, sweep=Sweep(900, 33_792))]
    [row] = csv.DictReader(to_csv(results).splitlines())
    assert (row["sweep_run"], row["sweep_complete"]) == ("900", "no")
    assert "900 of 33,792" in ElementTree.fromstring(to_junit(results)).findtext(".//system-out")
