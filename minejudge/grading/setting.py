"""The exam that a command's flags ask for."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from minejudge.files import case_files
from minejudge.files.workspace import Workspace
from minejudge.grading.exam import Exam
from minejudge.grading.sweep import Sweeper
from minejudge.runner.limits import Limits


class Setting(NamedTuple):
    case_paths: Sequence[Path] = ()  # With any, these cases are run and no other board.
    strict: bool = False
    time_limit: float | None = None
    memory_limit: int | None = None

    @property
    def limits(self) -> Limits:
        return Limits(
            seconds=self.time_limit or Limits.seconds,
            memory_mb=self.memory_limit or Limits.memory_mb,
        )

    def case_files(self, workspace: Workspace) -> list[Path]:
        return case_files.find_files(self.case_paths) or workspace.case_files()

    def exam(self, workspace: Workspace) -> Exam:
        cases = case_files.read_all(self.case_files(workspace))
        return Exam(cases, self.limits, None if self.case_paths else Sweeper(), self.strict)
