"""A plot, judged by the data that it shows."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice, product
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import Field, model_validator

from autograder.checks.base import ComparisonCheck
from autograder.checks.case import Case
from autograder.checks.plot_comparers import PLOT_COMPARERS, PlotComparer
from autograder.graph.options import Option
from autograder.graph.structure import StepNode
from autograder.matching import plot_data
from autograder.matching.labels import find_last_keyword
from autograder.matching.search import is_unchanged_in_run
from autograder.model.answer import NamedValues
from autograder.model.verdict import Verdict, doubt, right, wrong
from autograder.trace.run import Array, PlotAxes

PLOT_REVIEW_RTOL = 0.03
"""A plot that misses by less than this fraction of the largest value goes to a TA."""
MAX_CARRIED_VALUES = 8
MAX_COMBINATIONS = 100
MAX_QUOTED_LENGTH = 40

type NamedTables = list[tuple[str | None, Array]]


class _Drawn(NamedTuple):
    """Data that one set of axes shows."""

    panel: PlotAxes
    rows: Array

    @property
    def label(self) -> str:
        return plot_data.get_label(self.panel, self.rows)

    @property
    def words(self) -> str:
        """The caption and the legend of the axes."""
        return " ".join([self.panel.caption, *(series.label for series in self.panel.series)])

    @property
    def details(self) -> dict[str, Any]:
        return {"found": self.rows, "file": self.panel.file, "line": self.panel.line}


class PlotCheck(ComparisonCheck):
    """The reference gives the data of one series, or a mapping from the names of several to their data."""

    kind: Literal["plot"]
    shows: Literal[
        "line", "scatter", "bars", "arrows", "ranges", "histogram", "contours", "surface", "heatmap", "image"
    ]
    least_points: int | None = Field(
        None, ge=2, description="A line or ranges may sample the reference's curve at this many x or more"
    )
    x_shifts: tuple[float, ...] = Field((0.0,), min_length=1, description="What may be added to every x")
    levels: tuple[float, ...] = Field((), description="The level curves that `contours` must show")
    same_axes: bool = Field(False, description="All series of the answer must be in one set of axes")

    @model_validator(mode="after")
    def _check_levels(self) -> PlotCheck:
        if self.levels and self.shows != "contours":
            raise ValueError(f"`levels` needs `shows: contours`, got `shows: {self.shows}`")
        return self

    @cached_property
    def comparer(self) -> PlotComparer:
        return PLOT_COMPARERS[self.shows](self.tolerance, self.least_points, self.x_shifts, self.levels)

    def judge(self, case: Case) -> Verdict:
        correct, mistaken = self.get_expected_values(case)
        correct += self._carry_reported_values(case)
        names = list(self._split_series(case, correct[0][1]))
        starter_values = case.starter.inputs.get_correct_values(self.answer)
        tables = {
            name: [self._select_series(case, values, name) for values in (correct, mistaken)]
            for name in names
        }
        if all(
            self._find_matches(case.starter.run.panels, self._select_series(case, starter_values, name))
            for name in names
        ):
            make_verdict = wrong if case.visible.evidence.matches_starter else doubt
            return make_verdict("The starter draws this already.", expected=correct[0][1])

        def judge_panels(panels: list[PlotAxes]) -> Verdict:
            verdicts = [self._judge_series(case, panels, name, names, *tables[name]) for name in names]
            reason = " ".join(
                dict.fromkeys(
                    part_verdict.reason for part_verdict in verdicts if part_verdict.outcome != "right"
                )
            )
            return replace(case.combine_parts(self, verdicts), reason=reason)

        verdict = judge_panels(case.run.panels)
        if not self.same_axes or verdict.outcome != "right" or len(names) == 1:
            return verdict
        together = (judge_panels([panel]) for panel in case.run.panels)
        apart = wrong("The series are right, but no one plot shows them together.", credit=1 / len(names))
        return next((part_verdict for part_verdict in together if part_verdict.outcome == "right"), apart)

    def _split_series(self, case: Case, answer: Any) -> dict[str, Any]:
        """Return the data of each series in `answer`, by name. A single series has the name ``""``."""
        if isinstance(answer, Mapping):
            return {str(name): value for name, value in answer.items()}
        nodes = case.binding.graph.get_nodes(self.answer)
        variable = nodes[0].step.loop_variable
        if variable and np.ndim(answer[0]) > (self.shows != "histogram"):
            return {f"{variable} {node.loop_value}": value for node, value in zip(nodes, answer, strict=True)}
        return {"": answer}

    def _select_series(self, case: Case, answers: NamedValues, name: str) -> NamedTables:
        series = ((form, self._split_series(case, answer)) for form, answer in answers)
        return [(form, self.comparer.to_table(parts[name])) for form, parts in series if name in parts]

    def _carry_reported_values(self, case: Case) -> NamedValues:
        """Return the answer on the student's other values of the parent steps.

        The binding has one value of each. A program may also hold another reading, and an item in `follows`
        may have found an incorrect value from which only the plot is computed.
        """
        binding, nodes = case.binding, case.binding.graph.get_nodes(self.answer)
        parents = list(dict.fromkeys(nodes[0].get_parents())) if len(nodes) == 1 else []
        choices = [list(self._list_reported_options(case, parent)) for parent in parents]
        values: NamedValues = []
        for options in islice(product(*choices), 1, MAX_COMBINATIONS):
            hypothesis = {**binding.hypothesis, **dict(zip(parents, options, strict=True))}
            results = binding.evaluator.iterate_options(nodes[0], hypothesis, "correct")
            values += [(option.name, option.value) for option in results]
        return values

    def _list_reported_options(self, case: Case, parent: StepNode) -> Iterator[Option | None]:
        binding = case.binding
        bound, correct = binding.hypothesis[parent], binding.get_correct_option(parent)
        yield bound
        for option in binding.evaluator.iterate_options(parent, binding.hypothesis, "correct"):
            if bound and option.name != bound.name and option.support and not bound.is_error:
                yield option
        verdicts = list(map(case.verdict, self.follows))
        # Nothing follows from values that are hardcoded.
        if case.hidden and is_unchanged_in_run(
            case.visible.run, [x for part_verdict in verdicts for x in part_verdict.evidence]
        ):
            return
        for verdict in verdicts:
            is_about_parent = correct and np.array_equal(np.ravel(verdict.expected), np.ravel(correct.value))
            # A value that is known only from the plot would confirm any plot.
            evidence = [
                candidate
                for candidate in verdict.evidence
                if verdict.mistake or candidate.channel != "plotted"
            ]
            if verdict.outcome == "wrong" and is_about_parent:
                yield from (
                    Option("unlisted", None, candidate.values) for candidate in evidence[-MAX_CARRIED_VALUES:]
                )

    def _judge_series(
        self,
        case: Case,
        panels: list[PlotAxes],
        name: str,
        names: list[str],
        correct: NamedTables,
        mistaken: NamedTables,
    ) -> Verdict:
        """Return the verdict on the series `name`, which is one of `names`."""
        expected, subject = correct[0][1], f"plot of {name}" if name else "plot"
        if matches := self._find_matches(panels, correct):
            named = [match for match in matches if name and find_last_keyword(match[1].label, (name,))]
            reading, drawn = (named or matches)[0]
            details = {"expected": expected, **drawn.details}
            if _is_misnamed(drawn, name, names):
                return doubt(f"The legend seems to give the {subject} another series' name.", **details)
            if omission := self.comparer.find_omission(panels, drawn.rows):
                return doubt(omission, **details)
            untested = (
                form for form, table in mistaken if self.comparer.compare_table(drawn.rows, table, 0.0)
            )
            source = plot_data.to_candidate(drawn.panel, self.comparer.get_values(drawn.rows))
            return right(
                reading=reading, evidence=[source], untested=frozenset(filter(None, untested)), **details
            )
        for mistake, drawn in self._find_matches(panels, mistaken):
            reason = f"The {subject} differs in {_describe_location(case, drawn)}."
            return wrong(reason, mistake=mistake, expected=expected, **drawn.details)
        for _, drawn in self._find_matches(panels, correct, PLOT_REVIEW_RTOL):
            reason = f"The {subject} is nearly right, or shows only a part."
            return doubt(reason, expected=expected, **drawn.details)
        return self._judge_unmatched(case, panels, name, names, expected)

    def _find_matches(
        self, panels: list[PlotAxes], named: NamedTables, extra_rtol: float = 0.0
    ) -> list[tuple[str | None, _Drawn]]:
        """Return what in `panels` shows one of `named`, with that table's name, in the order of `named`."""
        groups: dict[object, list[int]] = {}
        for index, (_, table) in enumerate(named):
            groups.setdefault((table.shape, table[:, 0].tobytes()), []).append(index)
        matches: list[tuple[int, _Drawn]] = []
        for indices in groups.values():
            tables = np.array([named[index][1] for index in indices])
            for panel in panels:
                for rows in self.comparer.list_candidates(panel, tables[0]):
                    is_shown = self.comparer.compare_tables(rows, tables, extra_rtol)
                    matches += [(index, _Drawn(panel, rows)) for index in np.compress(is_shown, indices)]
        return [(named[index][0], drawn) for index, drawn in sorted(matches, key=lambda match: match[0])]

    def _judge_unmatched(
        self, case: Case, panels: list[PlotAxes], name: str, names: list[str], expected: Array
    ) -> Verdict:
        comparer, subject = self.comparer, f"plot of {name}" if name else "plot"
        attempts = [
            _Drawn(panel, rows) for panel in panels for rows in comparer.list_attempts(panel, expected)
        ]
        if not attempts or case.visible.evidence.matches_starter:
            return wrong(f"The program draws no {comparer.noun}.", expected=expected)
        attempts = [drawn for drawn in attempts if self._is_attempt(drawn, expected)]
        if not attempts:
            return wrong(f"The {subject} was not found among the program's figures.", expected=expected)
        for drawn in reversed(attempts):
            if name:
                is_meant = bool(find_last_keyword(drawn.label, (name,))) and not _is_misnamed(
                    drawn, name, names
                )
            else:
                is_meant = not comparer.needs_label or self.keywords.is_labelled(drawn.words)
            if is_meant and comparer.is_complete(drawn.rows, expected):
                difference = comparer.describe_difference(drawn.rows, expected)
                if self._may_follow_error(case):
                    reason = "A TA will check whether this follows from your earlier result."
                    return doubt(reason, expected=expected, note=difference, **drawn.details)
                reason = f"The {subject} differs in {_describe_location(case, drawn)}. {difference}"
                return wrong(reason, expected=expected, **drawn.details)
        return doubt(f"The {subject} could not be identified.", expected=expected, **attempts[-1].details)

    def _is_attempt(self, drawn: _Drawn, expected: Array) -> bool:
        """Return False if `drawn` is evidently a plot of something other than `expected`."""
        is_labelled = not self.labels or self.keywords.is_labelled(drawn.words)
        return self.comparer.resembles_table(drawn.rows, expected, is_labelled)

    def _may_follow_error(self, case: Case) -> bool:
        """Return whether an item in `follows` is not correct, and the student's value there is unknown."""
        binding = case.binding
        parents = [parent for node in binding.graph.get_nodes(self.answer) for parent in node.get_parents()]
        is_bound = parents and all(binding.get_bound_value(parent).is_confirmed for parent in parents)
        is_pending = any(case.verdict(item).outcome == "doubt" for item in self.follows)
        return is_pending or (self.follows_error(case) and not is_bound)


def _is_misnamed(drawn: _Drawn, name: str, names: list[str]) -> bool:
    """Return whether the legend calls `drawn` by one of `names`, and not by `name`."""
    named = [name for name in names if name and find_last_keyword(drawn.label, (name,))]
    return bool(named) and name not in named


def _describe_location(case: Case, drawn: _Drawn) -> str:
    location = case.run.format_location(drawn.panel.file, drawn.panel.line)
    figure = f"the figure of {location}" if location else "the figure that is open when the program ends"
    # Student code can put private data into a label.
    has_label = drawn.label and not case.assignment.has_private_data
    return f"the series `{drawn.label[:MAX_QUOTED_LENGTH]}` of {figure}" if has_label else figure
