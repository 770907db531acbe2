"""One submission's runs and verdicts, each computed on first use."""

from functools import cached_property

from autograder.checks.case import Case
from autograder.checks.remote.program import RemoteProgram
from autograder.execution.calls import CallLauncher
from autograder.execution.program_runner import CellOrder, ProgramRunner
from autograder.execution.run_cache import RunCache
from autograder.grading.hidden_streams import FIRST_HIDDEN, choose_first_stream
from autograder.grading.step_errors import apply_step_errors
from autograder.intake import resolve_files
from autograder.model.report import Identity
from autograder.model.submission import FileMatch, Submission
from autograder.model.verdict import CheckAborted, Verdict, wrong
from autograder.rubric.assignment import Assignment
from autograder.rubric.contents import read_directory_files
from autograder.rubric.model import RubricItem
from autograder.trace.run import VISIBLE, Run


class SubmissionGrader:
    """The only owner of a `ProgramRunner`. `starter` is the result of `make_starter_case`."""

    def __init__(
        self,
        assignment: Assignment,
        submission: Submission,
        cache: RunCache,
        starter: Case | None = None,
        cell_order: CellOrder = "document",
    ) -> None:
        self.assignment = assignment
        self.submission = submission
        self.cache = cache
        starter_files = starter.submission.files if starter else {}
        self.file_matches = resolve_files(submission.files, assignment.file_specs, starter_files)
        programs = assignment.rubric.get_file_names("program")
        self.program = self.file_matches[programs[0]] if programs else FileMatch()
        self.runs: dict[int, Run] = {}
        self.cell_order = cell_order
        self._starter = starter
        self._program_runner = ProgramRunner(assignment, submission, self.file_matches, cache, cell_order)
        self.is_matlab = self._program_runner.is_matlab
        self._run_errors: dict[int, Exception] = {}
        self._cases: dict[int, Case] = {}
        self._verdicts: dict[tuple[str, int], Verdict] = {}
        self._launchers: dict[int, CallLauncher] = {}
        self._open_items: list[tuple[str, dict[int, RemoteProgram]]] = []
        """A stack, because a check may ask for the verdict of another item."""

    def with_execution_order(self) -> SubmissionGrader:
        """Return a new grader that runs notebook cells in the order of their stored execution counts."""
        return SubmissionGrader(
            self.assignment, self.submission, self.cache, self._starter, "execution_count"
        )

    def get_case(self, run_index: int) -> Case:
        if run_index not in self._cases:
            self._cases[run_index] = Case(
                self.assignment, self.submission, self.file_matches, run_index, self, self._starter
            )
        return self._cases[run_index]

    def get_run(self, run_index: int) -> Run:
        if run_index not in self.runs:
            if run_index in self._run_errors:  # Every item meets the same error, and none repeats the run.
                raise self._run_errors[run_index]
            try:
                self.runs[run_index] = self._program_runner.run_programs(self._get_stream_index(run_index))
            except Exception as error:
                self._run_errors[run_index] = error
                raise
        return self.runs[run_index]

    def _get_stream_index(self, run_index: int) -> int:
        """Return the index of the inputs of `run_index`. The chosen stream swaps with the first."""
        if run_index < FIRST_HIDDEN:
            return run_index
        return {FIRST_HIDDEN: self._first_stream, self._first_stream: FIRST_HIDDEN}.get(run_index, run_index)

    @cached_property
    def _first_stream(self) -> int:
        return choose_first_stream(self.assignment, self.get_case(VISIBLE))

    def get_verdict(self, item_id: str, run_index: int) -> Verdict:
        """Return what the check of `item_id` concludes from the one run `run_index`."""
        if (item_id, run_index) not in self._verdicts:
            items, case = self.assignment.rubric.items, self.get_case(run_index)
            index = [item.id for item in items].index(item_id)
            verdict = self._judge_item(items[index], case)
            self._verdicts[item_id, run_index] = apply_step_errors(
                case, items[index], items[:index], verdict, self.assignment.rubric.runs.hidden > 0
            )
        return self._verdicts[item_id, run_index]

    def _judge_item(self, item: RubricItem, case: Case) -> Verdict:
        """Run the check of `item`, and then end the processes that served its calls."""
        programs: dict[int, RemoteProgram] = {}
        self._open_items.append((item.id, programs))
        try:
            verdict = item.check.judge(case)
        except CheckAborted as aborted:
            verdict = aborted.verdict
        except Exception as error:
            if not any(program.has_unused_result for program in programs.values()):
                raise
            verdict = wrong(note=f"{type(error).__name__}: {error}")  # The caveats refer it to a TA.
        finally:
            self._open_items.pop()
            for program in programs.values():
                program.close()
        for program in programs.values():
            verdict = program.caveats.apply_to(verdict)
        return verdict

    def get_launcher(self, run_index: int) -> CallLauncher:
        if run_index not in self._launchers:
            self._launchers[run_index] = CallLauncher(
                self._program_runner, self.cache, self.assignment, run_index
            )
        return self._launchers[run_index]

    def get_remote_program(self, run_index: int) -> RemoteProgram:
        """Return the processes of the item that is being judged, on the inputs of `run_index`."""
        item_id, programs = self._open_items[-1]
        if run_index not in programs:
            programs[run_index] = RemoteProgram(self.get_launcher(run_index), item_id)
        return programs[run_index]

    def get_submitted_paths(self, role: str) -> list[str]:
        return self.assignment.rubric.get_submitted_paths(role, self.file_matches)


def make_starter_case(assignment: Assignment, cache: RunCache) -> Case:
    """Run the starter of `assignment`, and return its visible case. It serves every submission."""
    starter = assignment.rubric.starter
    files = read_directory_files(assignment.directory / starter) if starter else {}
    grader = SubmissionGrader(assignment, Submission("starter", Identity(), files), cache)
    grader.get_run(VISIBLE)
    return grader.get_case(VISIBLE)
