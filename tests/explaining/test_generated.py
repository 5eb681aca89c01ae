"""Properties of the hints, over programs that are built from independent choices."""

from random import Random

import pytest
from generated_programs import FAULTS, SUFFIXES, drawn
from helpers import need_toolchain
from hypothesis import given, settings
from hypothesis import strategies as st

SEEDS = st.integers(0, 2**32).map(Random)
LANGUAGES = [pytest.param(name, marks=[pytest.mark.slow] * (name != "python")) for name in SUFFIXES]
STRUCTURE = [
    "floods as it counts",
    "count never reset",
    "mine falls through",
    "click swapped",
    "misplaced bracket",
]


def graded(run, program):
    return run(f"it{program.suffix}", program.text, fully=True)


@pytest.mark.slow
@pytest.mark.parametrize("language", SUFFIXES)
@settings(max_examples=2)
@given(rng=SEEDS)
def test_a_program_with_no_fault_is_accepted_with_no_warning(run, language, rng):
    result = graded(run, drawn(rng, 0, language))
    assert (result.verdict, result.warnings) == ("AC", ())


@pytest.mark.parametrize("language", LANGUAGES)
@settings(max_examples=4)
@given(rng=SEEDS, faults=st.sampled_from([1, 2]))
def test_a_hint_names_a_planted_fault_or_is_absent(run, language, rng, faults):
    program = drawn(rng, faults, language)
    result = graded(run, program)
    assert result.mistake is None or program.is_named_by(result.mistake), program.text


@pytest.mark.slow
@pytest.mark.parametrize("fault", [*STRUCTURE, "rows as strings", "0 for B"])
@settings(max_examples=1)
@given(rng=SEEDS)
def test_every_spelling_of_a_fault_gets_the_same_hint_and_mark(judge, write, fault, rng):
    for number, language in enumerate(["python", "python", "javascript"]):
        program = drawn(Random(f"{fault} {number} {rng.random()}"), [fault], language)
        write(f"class/student{number}{program.suffix}", program.text)
    students = judge.json("mark", "class")["students"]
    assert [student["mistake"] for student in students] == [FAULTS[fault]] * 3
    assert len({student["score"] for student in students}) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "language"), list(zip(STRUCTURE, ["java", "cpp", "java", "cpp", "java"], strict=True))
)
def test_a_mistake_of_structure_is_named_and_repaired(judge, write, fault, language):
    need_toolchain(language)
    program = drawn(Random(fault), [fault], language)
    path = write(f"it{program.suffix}", program.text)
    [result] = judge.json("explain", path, status=1)["solutions"]
    assert (result["mistake"], len(result["repair"]["why"])) == (FAULTS[fault], 1)
