"""Writes grades into a platform's sheet, and lists every student who gets none."""

import html
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.model.errors import UsageError
from autograder.platforms.sheet import Row, Sheet, parse_number
from autograder.platforms.student_matching import StudentIndex, StudentRow
from autograder.platforms.uploads import ANONYMOUS_NAME
from autograder.reports.formatting import format_points
from autograder.reports.grades_csv import escape_cell
from autograder.results.current_grades import Grade

NO_ROW = "Not exported: graded, but not found in the sheet (see --match)"
NO_SUBMISSION = "Not exported: in the sheet, with no submission"
DUPLICATE = "Not exported: more than one submission"
PENDING = "Not exported: points are pending (run `grade review`, or see --include-pending)"
REJECTED = "Not exported: the sheet does not take this grade"
PROVISIONAL = "Exported with pending points as 0"
REPLACED = "Replaces a grade in the sheet"
UNCERTAIN = "Check these matches"
COMMENT_KEPT = "Keeps the comment in the sheet (see --replace-comments)"
NO_COMMENT_COLUMN = "Comments were not exported"
LATE = "Late, with no penalty applied"
PENALIZED = "Exported after the late penalty"
PENALTY_OMITTED = "Exported before the late penalty, which the platform must deduct"
ADJUSTED = "With an adjustment"
CAPPED = "Exported as the maximum, because the sheet takes no more"


@dataclass(frozen=True)
class GradebookSheet:
    """A platform's sheet with its student rows, its target columns and the platform's import rules."""

    platform_name: str
    sheet: Sheet
    students: list[StudentRow]
    grade_column: int
    comment_column: int | None = None
    leading_rows: Sequence[Row] = ()
    takes_extra_credit: bool = True
    takes_comments: bool = False
    zero_warning: str = ""
    """The heading under which to list scores of 0, if the platform may not import them."""
    anonymous_advice: str = ""
    """What to do if the submissions are anonymous and no grade can be exported."""


@dataclass(frozen=True)
class ExportOptions:
    include_pending: bool = False
    maximum: str | None = None
    """What to do when the sheet's differs from the rubric's: `scale` or `ignore`."""
    replace_comments: bool = False
    late_penalty: str | None = None
    """Who deducts the late penalty: `rubric`, or the platform's name in lower case."""
    explicit_matches: dict[str, list[str]] = field(default_factory=dict)


class GradebookWriter:
    """Fills `target` with `grades`. Rows that get no grade are omitted, so an import leaves them alone."""

    def __init__(self, target: GradebookSheet, grades: Sequence[Grade], options: ExportOptions) -> None:
        self._target, self._options = target, options
        numbers = (cell for p in target.students for cell in (p.maximum, p.cells[target.grade_column]))
        self._decimal_mark = target.sheet.detect_decimal_mark(numbers)
        self.notices: dict[str, list[str]] = defaultdict(list)
        self.rows: list[Row] = []
        student_grades = self._group_grades_by_student(grades)
        self._matched_count = len(student_grades)
        self._is_anonymous = any(m.name == ANONYMOUS_NAME for g in grades for m in g.summary.identity.members)
        for student in target.students:
            if student not in student_grades:
                self.notices[NO_SUBMISSION].append(str(student))
            elif len(student_grades[student]) > 1:
                self.notices[DUPLICATE].append(
                    f"{student}: {', '.join(g.summary.student for g in student_grades[student])}"
                )
            else:
                self._fill_row(student, student_grades[student][0])
        if target.takes_comments and target.comment_column is None:
            self.notices[NO_COMMENT_COLUMN].append("No feedback column was found. Name one with --comments.")

    def encode_sheet(self) -> bytes:
        """Return the filled sheet. Raise `UsageError` if no row matches, or none of them takes a grade."""
        path, advice = self._target.sheet.path, self._target.anonymous_advice * self._is_anonymous
        if not self._matched_count:
            raise UsageError(
                f"No submission matches a row of {path}, so nothing was written. {advice}".strip()
            )
        if len(self.notices[REJECTED]) == self._matched_count:
            raise UsageError(
                f"No matching row of {path} takes a grade, so nothing was written. {advice}".strip()
            )
        return self._target.sheet.encode_rows([*self._target.leading_rows, *self.rows])

    def _group_grades_by_student(self, grades: Sequence[Grade]) -> dict[StudentRow, list[Grade]]:
        index = StudentIndex(self._target.students, self._options.explicit_matches)
        student_grades = defaultdict(list)
        for grade in grades:
            result = index.match_submission(grade.summary.student, grade.summary.identity)
            for student in result.rows:
                student_grades[student].append(grade)
            for heading, notices in ((NO_ROW, result.missing), (UNCERTAIN, result.uncertain)):
                for notice in notices:
                    self.notices[heading].append(f"{grade.summary.student}: {notice}")
        return student_grades

    def _fill_row(self, student: StudentRow, grade: Grade) -> None:
        summary, column = grade.summary, self._target.grade_column
        score, previous = self._select_score(grade), student.cells[column].strip()
        maximum = parse_number(student.maximum)
        scale = get_score_scale(
            maximum, summary.max_score, self._options.maximum, str(self._target.sheet.path)
        )
        score *= scale
        # With --maximum ignore, the rubric's maximum itself may be above the sheet's.
        limit = math.inf if self._target.takes_extra_credit else maximum or math.inf
        if is_capped := round(summary.max_score * scale, 2) <= limit < round(score, 2):
            score = limit
        if reason := self._get_rejection_reason(student, score, previous):
            self.notices[REJECTED].append(f"{student}: {reason}")
            return
        if pending := describe_pending_points(grade):
            self.notices[PROVISIONAL if self._options.include_pending else PENDING].append(
                f"{student}: {pending}"
            )
            if not self._options.include_pending:
                return
        row = list(student.cells)
        row[column] = f"{score:.2f}".replace(".", self._decimal_mark)
        if previous and parse_number(previous) != parse_number(row[column]):
            self.notices[REPLACED].append(f"{student}: {previous} -> {row[column]}")
        if self._target.zero_warning and not round(score, 2):
            self.notices[self._target.zero_warning].append(str(student))
        if is_capped:
            self.notices[CAPPED].append(f"{student}: {format_points(summary.score)}")
        self._add_total_notices(student, grade)
        if (comments := self._target.comment_column) is not None:
            if row[comments].strip() and not self._options.replace_comments:
                self.notices[COMMENT_KEPT].append(str(student))
            else:
                row[comments] = escape_cell(html.escape(grade.comment, quote=False).replace("\n", "<br>"))
        self.rows.append(row)

    def _select_score(self, grade: Grade) -> float:
        """Return the score of `grade` with its late penalty, unless the platform deducts that."""
        if not grade.summary.late_penalty or self._options.late_penalty == "rubric":
            return grade.summary.score
        if self._options.late_penalty is None:
            name = self._target.platform_name
            raise UsageError(
                f"{grade.summary.student!r} has a late penalty. If the {name} course has a late policy, "
                f"{name} deducts from imported scores, and the sheet does not say whether it has. Pass "
                f"`--late-penalty {name.lower()}` if it has one, or `--late-penalty rubric` if it has none."
            )
        return grade.score_before_penalty

    def _add_total_notices(self, student: StudentRow, grade: Grade) -> None:
        summary = grade.summary
        if summary.late_penalty:
            heading = PENALIZED if self._options.late_penalty == "rubric" else PENALTY_OMITTED
            self.notices[heading].append(f"{student}: -{format_points(summary.late_penalty)}")
        elif summary.identity.late:
            self.notices[LATE].append(str(student))
        for heading, line in list_total_notices(str(student), grade):
            self.notices[heading].append(line)

    def _get_rejection_reason(self, student: StudentRow, score: float, previous: str) -> str | None:
        if student.locked:
            return "the grade is locked"
        if previous.upper() in ("EX", "N/A"):
            return f"marked {previous}"
        if not self._target.takes_extra_credit and round(score, 2) > (
            parse_number(student.maximum) or math.inf
        ):
            return f"{format_points(score)} is above the maximum"
        return None


def get_score_scale(maximum: float | None, max_score: float, choice: str | None, source: str) -> float:
    """Return the factor from scores out of `max_score` to scores out of the `maximum` that `source` gives.

    `choice` is the value of `--maximum`. Raises UsageError if the maxima differ and `choice` is None.
    """
    if choice == "ignore" or (maximum and abs(maximum - max_score) < 0.005):
        return 1.0
    if maximum is None:
        raise UsageError(
            f"{source} gives no maximum in points. To export the points as they are, pass --maximum ignore."
        )
    if choice != "scale" or not max_score:
        raise UsageError(
            f"The maximum is {maximum:g} in {source}, but {max_score:g} in the rubric. Pass "
            "--maximum scale to convert the scores, or --maximum ignore to export the points as they are."
        )
    return maximum / max_score


def describe_pending_points(grade: Grade) -> str:
    """Return what is unsettled in `grade`, or "" if its score is final."""
    summary = grade.summary
    stale = [item.id for item in summary.items if item.stale]
    outdated = f"; the decision on {', '.join(stale)} is out of date" * bool(stale)
    items = f"{format_points(summary.pending)} pending{outdated}" if summary.pending or stale else ""
    return "; ".join(filter(None, [items, grade.penalty_doubt]))


def list_total_notices(label: str, grade: Grade) -> list[tuple[str, str]]:
    """Return a heading and a line that starts with `label` for the adjustment and each warning of `grade`."""
    adjustments = [(ADJUSTED, f"{label}: {grade.summary.adjustment:+g}")] if grade.summary.adjustment else []
    return adjustments + [(heading, label) for heading in grade.warnings]
