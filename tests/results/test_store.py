import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from fed_reports import benchmark, report
from helpers import FIXTURES

from minejudge.results import store
from minejudge.results.grade import Counterexample


def only_fields_of(old, new):
    """Later releases may add fields."""
    if isinstance(old, dict):
        return {key: only_fields_of(old[key], new[key]) for key in old}
    if isinstance(old, list):
        return [only_fields_of(*pair) for pair in zip(old, new, strict=True)]
    return new


def test_reports_saved_at_once_all_get_a_number(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        paths = list(pool.map(lambda n: store.save(report(benchmark(n)), tmp_path), range(1, 17)))
    assert sorted(tmp_path.iterdir()) == [store.numbered(tmp_path, n) for n in range(1, 17)]
    assert [store.load(path) for path in paths] == [report(benchmark(n)) for n in range(1, 17)]


def test_a_report_of_format_1_still_opens_whole():
    path = FIXTURES / "report-format-1.json"
    stored = json.loads(path.read_text())
    found = [result["counterexample"] for result in stored["solutions"] if result["counterexample"]]
    assert found
    for counterexample in found:  # The one field that has moved.
        counterexample["reproduction"] = counterexample.pop("python")
    assert only_fields_of(stored, json.loads(store.to_json(store.load(path)))) == stored


def test_a_stored_reproduction_in_another_language_is_kept(write):
    found = Counterexample("it", ("E",), (0, 0), ("B",), None, reproduction="int main() {}")
    stored = json.loads(store.to_json(report(counterexample=found)))
    assert "python" not in stored["solutions"][0]["counterexample"]
    stored["solutions"][0]["counterexample"]["python"] = ""
    assert (
        store.load(write("old.json", json.dumps(stored))).solutions[0].grade.counterexample == found
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:99], "corrupt"),
        (lambda text: "[]", "not a minejudge report"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer"),
        (lambda text: text.replace('"size": 100', '"size": "big"'), "$.benchmarks[0].params.size"),
        (lambda text: text.replace("0.008", "0"), "must be positive"),
    ],
)
def test_a_bad_report_is_refused(judge, write, damage, message):
    text = store.to_json(report(benchmark(0.1)))
    error = judge(
        "compare", write("good.json", text), write("bad.json", damage(text)), status=2
    ).stderr
    assert "bad.json" in error
    assert message in error


def test_a_report_whose_trace_leaves_the_board_still_gives_a_page(judge, write):
    fields = json.loads((FIXTURES / "report-format-1.json").read_text("utf-8"))
    fields["solutions"][0]["trace"]["order"].append([0, 999, "#"])
    page = judge("report", write("padded.json", json.dumps(fields)), "--html", "-", status=0).stdout
    assert fields["solutions"][0]["name"] in page


def test_a_stored_report_is_written_back_with_every_field_that_it_had():
    path = FIXTURES / "report-all-fields.json"
    stored, again = json.loads(path.read_text("utf-8")), json.loads(store.to_json(store.load(path)))

    def lost(old, new, place=""):
        if isinstance(old, dict):
            return [
                at for key in old for at in lost(old[key], new.get(key, "gone"), f"{place}.{key}")
            ]
        if isinstance(old, list) and len(old) == len(new):
            return [at for pair in zip(old, new, strict=True) for at in lost(*pair, place)]
        return [] if old == new else [place.rpartition(".")[2]]

    assert set(lost(stored, again)) == {"toolchain_may_be_at_fault"}
