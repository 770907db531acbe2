"""An error rate, an accuracy or another proportion that can take only a few values.

One match of such a number proves little, since many programs hit it by chance. A form of the step counts once
the same line of the program gives its value on the visible inputs and on hidden inputs.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from autograder.checks.base import Check
from autograder.checks.case import Case
from autograder.graph.options import Option
from autograder.matching.absence import NO_RESULT, judge_missing_result
from autograder.matching.evidence import is_precise
from autograder.matching.labels import Keywords, Phrases, find_last_keyword
from autograder.matching.proportions import NOTATIONS, Notation, ValueSite, find_proportions
from autograder.matching.search import is_unchanged_in_run
from autograder.matching.statements import Statements
from autograder.model.candidate import Candidate
from autograder.model.verdict import HARDCODED, Verdict, doubt, get_source_details, right, wrong
from autograder.trace.run import Array

HIDDEN_RUN_COUNT = 2
MAX_HIDDEN_RUN_COUNT = 4
COUNT_WORDS = ("mistakes", "misclassified", "count", "number", "total", "errors", "wrong", "correct")


class _Explanation(NamedTuple):
    """The claim that `site` shows one result of the step. The best explanation sorts first."""

    form_index: int
    is_mistake: bool
    notation_index: int
    variant: int
    name: str
    site: ValueSite

    @property
    def notation(self) -> Notation:
        return NOTATIONS[self.notation_index]


type Explanations = dict[_Explanation, Candidate]


class ProportionCheck(Check):
    decides_own_step = True
    required_hidden_runs = MAX_HIDDEN_RUN_COUNT
    kind: Literal["proportion"]
    answer: str = Field(description="The step or reference function that gives the proportion")
    resolution: float = Field(gt=0, lt=1, description="The distance between two values that it can take")
    data: str | None = Field(None, description="The data file that it is computed from")
    labels: Phrases = Field((), description="Words beside the answer; `a + b` needs both")
    unless: Phrases = Field((), description="Words that announce another quantity")
    not_about: Phrases = Field((), description="The labels of the other proportions in the rubric")
    quantity: Phrases = Field((), description="Words for what is measured, such as `error`")
    complement: Phrases = Field((), description="Words for one minus it, which then counts too")
    hidden_runs: Literal[False] = Field(False, description="The check asks for its own hidden runs")

    @property
    def compared_step(self) -> str:
        return self.answer

    @cached_property
    def keywords(self) -> Keywords:
        return Keywords(self.labels, self.unless + self.not_about)

    def judge(self, case: Case) -> Verdict:
        verdict, notation = self._judge_runs(case)
        if notation is None:
            notation = NOTATIONS[verdict.found is not None and bool(np.max(verdict.found) > 1)]
        expected: dict[str, Array] = {}
        for option in self._list_options(case, "correct"):
            expected.setdefault(option.name or "answer", notation.express_proportions(option.value))
        return replace(verdict, expected=expected)

    def _judge_runs(self, case: Case) -> tuple[Verdict, Notation | None]:
        """Return the verdict, and the notation of the value that it rests on if that is known."""
        if case.evidence.matches_starter or self._find_first_use(case) is None:
            return wrong(NO_RESULT), None
        remaining = visible = self._find_explanations(case)
        run_count = 0
        while remaining and run_count < _count_needed_runs(remaining):
            run_count += 1
            hidden = case.get_case(run_count)
            if {error.line for error in hidden.run.problems} - {error.line for error in case.run.problems}:
                return doubt("The program works on its own inputs, but stopped on others."), None
            confirmed = self._find_explanations(hidden)
            remaining = {
                explanation: found for explanation, found in remaining.items() if explanation in confirmed
            }
        if remaining:
            # A formatted value has no label, so the printed text that shows it decides.
            leading = sorted(_list_site_explanations(remaining))
            best = min(
                leading, key=lambda x: (x.is_mistake, x.notation_index, remaining[x].channel != "printed")
            )
            if best.site.is_reported or not self._list_implicit_claims(case):
                return self._judge_explained(best, remaining, self._list_claims(case)), best.notation
            if not best.is_mistake:
                details = get_source_details(remaining[best])
                return doubt("The value shown is not the one computed.", **details), best.notation
        shown = [
            found
            for explanation, found in visible.items()
            if explanation.site.is_reported and not explanation.is_mistake
        ]
        return self._judge_unexplained(case, shown), None

    def _list_options(self, case: Case, *kinds: Literal["correct", "mistake", "review"]) -> list[Option]:
        binding = case.binding
        node = binding.graph.get_nodes(self.answer)[0]
        hypothesis = binding.hypothesis if node.get_parents() else {}
        return list(binding.evaluator.iterate_options(node, hypothesis, *kinds))

    def _find_explanations(self, case: Case) -> Explanations:
        options = self._list_options(case, "correct", "mistake")
        forms = case.binding.graph.get_nodes(self.answer)[0].step.forms
        proportions = np.array([option.value for option in options], dtype=float)
        explanations = {}
        for notation_index, notation in enumerate(
            NOTATIONS[: 4 if self.complement else 2] if options else ()
        ):
            matches = find_proportions(case.evidence, proportions, notation, self.resolution)
            for (site, index), found in matches.items():
                option = options[index]
                rank = forms.index(option.form or forms[0]), option.is_error, notation_index, option.variant
                explanations[_Explanation(*rank, option.name or "", site)] = found
        return explanations

    def _find_first_use(self, case: Case) -> int | None:
        """Return the order of the first array with an axis as long as a table of `data`, or None."""
        if self.data is None:
            return 0
        content = case.inputs.data[self.data]
        lengths = {
            max(np.shape(x), default=0)
            for x in (content.values() if isinstance(content, Mapping) else [content])
        }
        return next(
            (record.order for record in case.run.distinct_arrays if lengths & {*record.array.shape}), None
        )

    def _list_printed(self, case: Case) -> list[Candidate]:
        """Return the fractions and percentages that are printed after the first use of `data`."""
        start = self._find_first_use(case)
        candidates = case.search(()).list_candidates(reported=True) if start is not None else ()
        printed = (
            candidate
            for candidate in candidates
            if candidate.channel == "printed" and candidate.order >= (start or 0)
        )
        return [
            candidate for candidate in printed if 0 <= candidate.values <= 100 and candidate.precision < 0.5
        ]

    def _list_claims(self, case: Case) -> list[Candidate]:
        """Return the results of `_list_printed` that stand under `labels`."""
        return [
            candidate for candidate in self._list_printed(case) if self.keywords.is_labelled(candidate.label)
        ]

    def _list_implicit_claims(self, case: Case) -> list[Candidate]:
        """Return the claims or, failing those, the numbers that share a label with another answer."""
        printed = [
            candidate
            for candidate in self._list_printed(case)
            if not self.keywords.is_excluded(candidate.label)
        ]
        known = [
            candidate for candidate in printed if is_precise(candidate) and case.evidence.is_known(candidate)
        ]
        labels = {candidate.label for candidate in known if find_last_keyword(candidate.label, self.quantity)}
        return self._list_claims(case) or [
            x for x in printed if x.label in labels and not case.evidence.is_known(x)
        ]

    def _judge_explained(
        self, best: _Explanation, remaining: Explanations, claims: list[Candidate]
    ) -> Verdict:
        found = remaining[best]
        details = get_source_details(found)
        if best.is_mistake:
            shown = [
                x
                for explanation, x in remaining.items()
                if explanation.name == best.name and explanation.site.is_reported
            ]
            if shown and all(x.values > 1 and find_last_keyword(x.label, COUNT_WORDS) for x in shown):
                return doubt("A count is given, but no rate was found.", **details)
            return wrong(mistake=best.name, **details)
        if best.notation.is_complement and Keywords(self.quantity, self.complement).is_labelled(found.label):
            return doubt("The complement seems to be given under the rate's name.", **details)
        printed = [
            x for explanation, x in remaining.items() if x.channel == "printed" and not explanation.is_mistake
        ]
        if claims and printed and all(map(self._is_misnamed, printed)):
            return doubt("The rate is given under another result's name.", **details)
        for last in sorted(printed, key=lambda candidate: candidate.order)[-1:]:
            for claim in claims:
                if claim.order > last.order and claim.label == last.label and claim.line != last.line:
                    return doubt("Two different values are reported for this.", **get_source_details(claim))
        return right(reading=best.name or None, **details)

    def _is_misnamed(self, found: Candidate) -> bool:
        is_other = find_last_keyword(found.label, self.not_about)
        return bool(is_other) and not find_last_keyword(found.label, self.labels)

    def _judge_unexplained(self, case: Case, shown: list[Candidate]) -> Verdict:
        """`shown` are the reported numbers that are correct on the visible inputs alone."""
        claims = self._list_implicit_claims(case)
        details = get_source_details((claims or shown)[-1]) if claims or shown else {}
        if case.run.problems and not claims:
            return wrong(NO_RESULT, **details)
        if not claims and not shown:
            target = np.asarray(self._list_options(case, "correct")[0].value, dtype=float)
            question = case.build_question(self, self.keywords, self.answer)
            return judge_missing_result(Statements(case.evidence, question, target), target)
        cases = [case.get_case(run_index) for run_index in range(HIDDEN_RUN_COUNT + 1)]
        stated = [found for found in claims if 0 < found.values < 1] or claims or shown
        can_vary = len(stated) <= 2 and not all(found.values in (0, 1) for found in stated)
        if can_vary and all(is_unchanged_in_run(hidden.run, stated) for hidden in cases[1:]):
            return wrong("The result stays the same when the inputs change.", mistake=HARDCODED, **details)
        if any(map(self._is_out_of_range, cases)):
            return wrong("No valid method gives this rate.", **details)
        reasons = [option.name or "" for option in self._list_options(case, "review")]
        return doubt(next(iter(reasons), "The rate could not be confirmed on other inputs."), **details)

    def _is_out_of_range(self, case: Case) -> bool:
        """Return whether `case` has claims, and none is a correct value or within a range under review."""
        options, claims = self._list_options(case, "correct", "review"), self._list_implicit_claims(case)
        ranges = [
            np.sort(notation.express_proportions(np.ravel(option.value)))
            for option in options
            for notation in NOTATIONS
        ]
        margins = [(x.values + x.precision, x.values - x.precision) for x in claims]
        return bool(claims) and not any(
            r[0] <= high and low <= r[-1] for r in ranges for high, low in margins
        )


def _list_site_explanations(explanations: Explanations) -> list[_Explanation]:
    """Return, for each site, the explanations by its first form. Internal sites count if none is reported."""
    candidates = [explanation for explanation in explanations if explanation.site.is_reported] or list(
        explanations
    )
    first_forms = {
        explanation.site: explanation.form_index for explanation in sorted(candidates, reverse=True)
    }
    return [candidate for candidate in candidates if candidate.form_index == first_forms[candidate.site]]


def _count_needed_runs(explanations: Explanations) -> int:
    """Return how many hidden runs it takes to trust `explanations`."""
    leading = _list_site_explanations(explanations)
    correct, mistaken = (
        {explanation.site for explanation in leading if explanation.is_mistake == kind}
        for kind in (False, True)
    )
    if correct & mistaken:
        return MAX_HIDDEN_RUN_COUNT
    # Forms that agree at one site are independent evidence.
    if any(explanation.site in correct and explanation not in leading for explanation in explanations):
        return 1
    return (
        HIDDEN_RUN_COUNT
        if any(explanation.form_index == 0 for explanation in leading)
        else MAX_HIDDEN_RUN_COUNT
    )
