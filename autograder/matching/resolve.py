"""The rules of evidence: which value of a run is the student's answer, and what that answer is worth."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from autograder.matching import siblings
from autograder.matching.absence import find_missing_input, judge_missing_result
from autograder.matching.conflicts import Conflicts
from autograder.matching.evidence import MAX_IDENTIFYING_RTOL, RunEvidence, is_precise
from autograder.matching.feedback import describe_answer, describe_unread_files
from autograder.matching.query import ValueQuery
from autograder.matching.search import Matches
from autograder.matching.statements import Statements
from autograder.model.answer import NamedValues
from autograder.model.candidate import Candidate
from autograder.model.verdict import Verdict, doubt, get_source_details, right, wrong

NEAR_MISS = 0.01
"""A miss by less than this share of the largest entry goes to a TA."""
DISTINCT_READING = 0.1
"""A reading that differs by more than this share of the largest entry is another quantity."""
MAY_FOLLOW = "A TA will check whether this follows from your earlier result."
CONFLICT = "Two different values are reported for this."
UNCLEAR = "It is not clear which value is meant."
SWAPPED = "Two results stand under each other's labels."
NOT_REPORTED = "The program computes this result, but does not print, plot or save it."
MAX_LABELLED_CANDIDATES = 5
"""A label proves a value only if at most this many values stand under it."""
MAX_DIAGNOSED_CANDIDATES = 20
PERCENT = 100
MAX_UNLABELLED_RTOL = 1e-6
"""A wider miss proves neither a point of a plot nor an unlabelled mistake."""


@dataclass(frozen=True)
class Match:
    name: str | None
    """The reading or mistake that explains `candidate`."""
    expected: Any
    candidate: Candidate


@dataclass
class MatchGroups:
    """In each group, the match that counts comes last."""

    reported: list[Match] = field(default_factory=list)
    internal: list[Match] = field(default_factory=list)
    weak: list[Match] = field(default_factory=list)
    """Reported, with too few digits to prove anything."""
    weak_variables: list[Match] = field(default_factory=list)
    """Unlabelled variables, among too many similar values to prove anything."""
    unselected: list[Match] = field(default_factory=list)
    """Not singled out by the student: one of several candidates, or an integer without a label."""


def resolve_value(
    query: ValueQuery,
    evidence: RunEvidence,
    correct: NamedValues,
    mistaken: NamedValues,
    starter_values: NamedValues,
    follows_error: bool,
) -> Verdict:
    """Return the verdict on the value that `query` describes.

    `starter_values` are the correct values on the starter's inputs. The starter's results earn nothing.
    `follows_error` tells whether an item that this one depends on is not correct.
    A literal is judged only if the question allows it, or if no computed value states the answer.
    """
    for includes_literals in [True] if query.question.allows_literals else [False, True]:
        resolver = _Resolver(
            query, evidence, correct, mistaken, starter_values, follows_error, includes_literals
        )
        if verdict := resolver.resolve():
            return verdict
    return resolver.judge_missing()


def make_unexplained_verdict(follows_error: bool, reason: str, **details: Any) -> Verdict:
    """Return the verdict on a result that is incorrect, and that no listed mistake gives."""
    return doubt(MAY_FOLLOW, **details) if follows_error else wrong(reason, **details)


class _Resolver:
    def __init__(
        self,
        query: ValueQuery,
        evidence: RunEvidence,
        correct: NamedValues,
        mistaken: NamedValues,
        starter_values: NamedValues,
        follows_error: bool,
        includes_literals: bool,
    ) -> None:
        self.query = query
        self.evidence = evidence
        self.correct = correct
        self.mistaken = mistaken
        self.follows_error = follows_error
        self.keywords = query.question.keywords
        self.target = query.get_target(correct[0][1])
        self.statements = Statements(evidence, query.question, self.target, includes_literals)
        self.conflicts = Conflicts(self.statements, self._is_consistent)
        self.matches = self._exclude_starter_values(self._group_matches(correct, mistaken), starter_values)

    def resolve(self) -> Verdict | None:
        """Return the verdict, or None if no value states the answer."""
        matches, statements = self.matches, self.statements
        undisputed = [x for x in matches.reported if not self.keywords.is_excluded(x.candidate.label)]
        if replies := siblings.find_incorrect_replies(statements, self._is_correct):
            return self._judge_replies(replies, bool(undisputed))
        if swapped := self._find_swapped_value():
            return self._make_unlisted_verdict([swapped], SWAPPED)
        if undisputed:
            return self._judge_reported(undisputed[-1])

        mistakes = self._group_matches(self.mistaken, self.correct)
        attributed = self._exclude_other_answers(mistakes.reported)
        labelled = [match for match in attributed if statements.is_labelled(match.candidate)]
        if matches.reported and not labelled:
            if conflict := self.conflicts.find_labelled_print(
                matches.reported[-1].candidate, is_disputed=True
            ):
                return self._refer_to_staff(CONFLICT, conflict)
            # Under a heading that names several results, the nearest word belongs to the last of them.
            return self._make_correct_verdict(matches.reported[-1])
        if attributed and not labelled and self.keywords.labels and matches.internal:
            return self._refer_to_staff(UNCLEAR, attributed[-1].candidate)
        if attributed and (labelled or not self._is_side_check(attributed[-1])):
            return self._make_mistake_verdict((labelled or attributed)[-1])

        if matches.internal:
            if conflict := self.conflicts.find_replacement(matches.internal[-1].candidate):
                return self._refer_to_staff("The value given is not the one computed.", conflict)
            if self.query.question.must_report:
                return self._judge_unreported(matches.internal[-1].candidate)
            return self._make_correct_verdict(matches.internal[-1])
        for match in reversed(matches.unselected):
            if match.candidate.channel == "printed" and statements.is_labelled(match.candidate):
                return self._refer_to_staff(UNCLEAR, match.candidate)
        for match in reversed(matches.weak):
            if statements.is_labelled(match.candidate):
                return self._refer_to_staff("Too few digits are shown to tell.", match.candidate)
        starter = self.evidence.starter
        own = [x for x in mistakes.internal if not self._find_matches(starter, x.expected).internal]
        for match in self._exclude_other_answers(own)[-1:]:
            if not attributed:
                return self._make_mistake_verdict(match)
        # The other values of a variable that has held the correct one do not make the work wrong.
        has_internal_answer = any(statements.is_labelled(match.candidate) for match in matches.unselected)
        stated = statements.labelled_reports or ([] if has_internal_answer else statements.labelled_variables)
        return self._judge_stated(stated) if stated else None

    def judge_missing(self) -> Verdict:
        """Return the verdict on a run in which no value states the answer."""
        question, weak = self.query.question, self.matches.weak + self.matches.unselected
        if question.unrelated_orders and (names := question.list_unread_files()):
            others = question.list_other_answers()
            for candidate in self._find_matches(self.evidence, self.correct[0][1]).reported:
                if self.statements.is_unrelated(candidate) and not any(
                    x.matches_candidate(candidate) for x in others
                ):
                    return self._refer_to_staff(describe_unread_files(names), candidate)
        if verdict := find_missing_input(question, self.evidence, self.target):
            return verdict
        weak_match = next((x.candidate for x in reversed(weak) if self._is_telling(x.candidate)), None)
        if weak_match and self.evidence.flow.is_intermediate(weak_match):
            return self._refer_to_staff("The value occurs only within a longer computation.", weak_match)
        # Among many similar values, a correct variable may be a chance match, but the work is not absent.
        if not weak_match and self.matches.weak_variables and self.evidence.mentions_labels(self.keywords):
            weak_match = self.matches.weak_variables[-1].candidate
        return judge_missing_result(self.statements, self.target, weak_match, self.follows_error)

    def _is_telling(self, candidate: Candidate) -> bool:
        """Return whether the unproven match `candidate` suggests that the work was done."""
        flow = self.evidence.flow
        if candidate.channel == "printed":
            is_incidental = flow.is_library_output(candidate) or flow.is_part_of_array(candidate)
            return is_precise(candidate) and not is_incidental
        if not candidate.values.ndim and not self.statements.is_labelled(candidate):
            site_values = self.evidence.list_site_numbers(candidate)[0]
            if np.isin([candidate.values - 1, candidate.values + 1], site_values).all():
                return False  # A loop counter passes every small integer.
        margin = MAX_IDENTIFYING_RTOL * np.abs(self.target).max()
        is_close = np.abs(candidate.values - self.target).max() <= margin
        return bool(is_close or candidate.values.ndim or self.statements.is_labelled(candidate))

    def _judge_reported(self, match: Match) -> Verdict:
        """A correct, reported value counts unless another value contradicts it."""
        answer = match.candidate
        names = [match.candidate.label for match in self.matches.reported + self.matches.internal]
        is_labelled = any(map(self.keywords.is_labelled, names))
        conflict = self.conflicts.find_repetition(answer)
        if self.keywords.about:
            conflict = conflict or siblings.find_later_conflict(self.statements, self._is_correct)
            conflict = conflict or (None if is_labelled else self._find_labelled_mistake())
        elif not is_labelled and (answer.channel == "printed" or not answer.values.ndim):
            conflict = conflict or self.conflicts.find_labelled_print(answer)
        if not answer.values.ndim and all(x.candidate.channel == "plotted" for x in self.matches.reported):
            mistakes = self._exclude_other_answers(self._group_matches(self.mistaken, self.correct).reported)
            conflict = conflict or next(
                (x.candidate for x in mistakes if x.candidate.channel == "printed"), None
            )
        if conflict:
            return self._refer_to_staff(CONFLICT, conflict)
        if self.keywords.about:
            # After an earlier error, an unlabelled correct value may be a sibling item's wrong answer.
            is_named = is_labelled or any(map(self.keywords.is_addressed, names))
            if (self.follows_error and not is_named) or siblings.is_out_of_order(
                self.statements, self._is_correct, names
            ):
                return self._refer_to_staff(UNCLEAR, answer)
        return self._make_correct_verdict(match)

    def _judge_unreported(self, variable: Candidate) -> Verdict:
        """Return the verdict on a correct `variable` that the item requires the program to report."""
        is_shown = any(match.candidate.channel == "shown" for match in self.matches.internal)
        if is_shown or self.matches.weak or self.statements.unidentified_reports:
            return self._refer_to_staff(UNCLEAR, variable)
        return wrong(NOT_REPORTED, expected=self.target, **get_source_details(variable))

    def _judge_replies(self, replies: list[Candidate], has_correct_value: bool) -> Verdict:
        """A reply to the question itself outweighs a correct value among the intermediate results."""
        for name, value in self.mistaken:
            for reply in replies:
                is_meant = is_precise(reply) and (self.statements.is_labelled(reply) or not has_correct_value)
                if is_meant and self.query.matches_any([(name, value)], reply):
                    return self._make_mistake_verdict(Match(name, value, reply))
        if self.matches.reported or self.matches.internal:
            return self._refer_to_staff(CONFLICT, replies[-1])
        return self._judge_stated(replies)

    def _judge_stated(self, stated: list[Candidate]) -> Verdict:
        """Return the verdict on `stated`, which are given as the answer and match no expected value."""
        if verdict := find_missing_input(self.query.question, self.evidence, self.target):
            return verdict
        for candidate in reversed(stated):
            if self.query.matches_any(self.correct, candidate, NEAR_MISS * np.abs(self.target).max()):
                return self._refer_to_staff("The value is close, but outside the tolerance.", candidate)
            if self._is_percentage(candidate):
                return self._refer_to_staff("The value may be in other units.", candidate)
        return self._make_unlisted_verdict(stated, "The value is not right.")

    def _make_unlisted_verdict(self, stated: list[Candidate], reason: str) -> Verdict:
        """The answer is the last of `stated` that has a diagnosis, or else the nearest printed one."""
        expected = self.correct[0][1]
        diagnoses = (
            (c, self.query.diagnose(expected, c)) for c in stated[: -MAX_DIAGNOSED_CANDIDATES - 1 : -1]
        )
        printed = [candidate for candidate in stated if candidate.channel == "printed"]
        nearest = self.statements.find_nearest(printed) or self.statements.get_final_value(stated[-1])
        answer, diagnosis = next((pair for pair in diagnoses if pair[1]), (nearest, None))
        notes = self.query.describe_difference(expected, answer.values), self._describe_readings()
        return make_unexplained_verdict(
            self.follows_error and reason != SWAPPED,
            f"{reason} {describe_answer(self.evidence, answer, diagnosis)}".strip(),
            expected=self.target,
            note=" ".join(filter(None, notes)),
            evidence=[c for c in stated if c.channel in ("printed", "plotted")]
            + Statements(
                self.evidence, self.query.question, self.target, includes_literals=True
            ).labelled_variables,
            **get_source_details(answer),
        )

    def _describe_readings(self) -> str:
        """Return a sentence with the first value of each reading that is another quantity, or "".

        An incorrect answer does not show its reading, so staff need them all to compare like with like.
        """
        margin = DISTINCT_READING * np.abs(self.target).max()
        values: dict[str, str] = {}
        for name, value in self.correct:
            target = self.query.get_target(value)
            if name and target.shape == self.target.shape and np.abs(target - self.target).max() > margin:
                values.setdefault(name, np.array2string(target.ravel(), precision=6, threshold=6))
        readings = "; ".join(f"{name} gives {text}" for name, text in values.items())
        return readings and f"Among the accepted readings, {readings}."

    def _make_correct_verdict(self, match: Match) -> Verdict:
        values = match.candidate.values
        exact = np.zeros(values.shape)
        untested = (name for name, x in self.mistaken if name and self.query.accepts(x, values, exact))
        return right(
            reading=match.name,
            expected=self.query.get_target(match.expected),
            evidence=[match.candidate],
            untested=frozenset(untested),
            **get_source_details(match.candidate),
        )

    def _make_mistake_verdict(self, match: Match) -> Verdict:
        details = get_source_details(match.candidate)
        return wrong(mistake=match.name, expected=self.target, evidence=[match.candidate], **details)

    def _refer_to_staff(self, reason: str, candidate: Candidate) -> Verdict:
        return doubt(reason, expected=self.target, **get_source_details(candidate))

    def _is_correct(self, candidate: Candidate) -> bool:
        return self.query.matches_any(self.correct, candidate)

    def _is_consistent(self, candidate: Candidate) -> bool:
        return self._is_correct(candidate) or self._is_percentage(candidate)

    def _is_percentage(self, candidate: Candidate) -> bool:
        """Return whether `candidate` is the correct fraction as a percentage, or the reverse."""
        size = np.abs(self.target).max()
        factor = 1 / PERCENT if size <= 1 else PERCENT
        scaled = candidate._replace(values=factor * candidate.values, precision=factor * candidate.precision)
        return bool(size <= PERCENT) and is_precise(candidate) and self._is_correct(scaled)

    def _is_side_check(self, mistake: Match) -> bool:
        """Return whether the unlabelled `mistake` is printed beside a value with the item's labels."""
        others = (c for c in self.statements.labelled_reports if c.channel == "printed")
        is_named = any(
            self.keywords.is_labelled(record.name)
            for record in self.evidence.flow.list_shown_records(mistake.candidate)
        )
        return (
            mistake.candidate.channel in ("printed", "plotted")
            and not is_named
            and any(
                not self.query.matches_any(self.mistaken, other)
                and not self.statements.is_other_quantity(other, mistake.candidate)
                for other in others
            )
        )

    def _find_swapped_value(self) -> Candidate | None:
        """Return another answer under the item's labels, if the correct value has that answer's labels."""
        printed = [match.candidate for match in self.matches.reported if match.candidate.channel == "printed"]
        keywords = self.query.question.entry_keywords or self.keywords
        if keywords.about or not printed or any(keywords.is_labelled(c.label) for c in printed):
            return None
        for other in self.query.question.list_other_answers():
            if all(other.keywords.is_labelled(candidate.label) for candidate in printed):
                for candidate in (c for c in self.statements.reported if keywords.is_labelled(c.label)):
                    is_swapped = other.matches_candidate(candidate) and not other.keywords.is_labelled(
                        candidate.label
                    )
                    if is_swapped and is_precise(candidate) and self.statements.is_admissible(candidate):
                        return candidate
        return None

    def _find_matches(self, evidence: RunEvidence, expected: Any) -> Matches:
        target = self.query.get_target(expected)
        is_complex = np.iscomplexobj(target)
        return evidence.get_search(target.shape, is_complex).find_matches(
            lambda values, rounding_errors: self.query.compare(expected, values, rounding_errors),
            None if target.ndim or is_complex else float(target),
        )

    def _group_matches(self, expected_values: NamedValues, alternatives: NamedValues) -> MatchGroups:
        groups, statements = MatchGroups(), self.statements
        for name, expected in reversed(expected_values):
            matches, target = self._find_matches(self.evidence, expected), self.query.get_target(expected)
            reported, internal, weak = (
                [c for c in group if statements.is_admissible(c) and not self._is_coincidence(expected, c)]
                for group in (matches.reported, matches.internal, matches.weak)
            )
            reported += [c for c in weak if self._is_stated(expected, c, alternatives)][
                -MAX_LABELLED_CANDIDATES:
            ]
            variables = list(filter(statements.is_final_variable, matches.weak_internal))
            labelled = list(filter(statements.is_labelled, variables))
            if len({candidate.values.tobytes() for candidate in labelled}) <= MAX_LABELLED_CANDIDATES:
                internal += labelled
            groups.weak_variables += [Match(name, expected, candidate) for candidate in variables]
            # Integers turn up everywhere, as counts and indices.
            is_integer = target.size == 1 and not np.iscomplexobj(target) and not target.item() % 1
            for group, candidates, is_named in (
                (groups.reported, reported, self._is_singled_out),
                (groups.internal, internal, statements.is_labelled),
            ):
                for candidate in candidates:
                    is_selected = self._has_visible_site(candidate) or (
                        (not is_integer or is_named(candidate))
                        and not statements.is_one_of_several(candidate)
                    )
                    (group if is_selected else groups.unselected).append(Match(name, expected, candidate))
            groups.weak += [Match(name, expected, candidate) for candidate in weak]
        # A value that is printed only among other candidates is not singled out by being in memory too.
        if any(match.candidate.channel == "printed" for match in groups.unselected):
            groups.internal = [match for match in groups.internal if statements.is_labelled(match.candidate)]
        for group in (groups.reported, groups.internal, groups.weak, groups.unselected):
            group.sort(key=lambda match: (statements.is_labelled(match.candidate), match.candidate.order))
        return groups

    def _is_coincidence(self, expected: Any, candidate: Candidate) -> bool:
        """Return whether `candidate` matches the number `expected` only by rounding or a wide tolerance."""
        target = self.query.get_target(expected)
        if target.ndim or np.iscomplexobj(target):
            return False
        if candidate.channel == "plotted":
            return bool(abs(candidate.values - target) > MAX_UNLABELLED_RTOL * abs(target))
        if candidate.channel != "printed":
            return False
        if candidate.precision == 0.5 and 0 < abs(target) < 1:
            return True
        unrounded = self.evidence.flow.find_unrounded_value(candidate)
        return unrounded is not None and not self.query.accepts(expected, unrounded, NEAR_MISS * abs(target))

    def _has_visible_site(self, candidate: Candidate) -> bool:
        """Return whether the print that gave the answer on the visible run now gives `candidate`."""
        return (
            candidate.channel == "printed"
            and bool(candidate.label)
            and is_precise(candidate)
            and any(
                (visible.file, visible.line, visible.label)
                == (candidate.file, candidate.line, candidate.label)
                for visible in self.query.question.visible_evidence
            )
        )

    def _is_singled_out(self, candidate: Candidate) -> bool:
        """Return whether `candidate` is one of few labelled values, or adjoins another item's answer."""
        if not self.statements.is_labelled(candidate):
            is_near_answer = candidate.order in self.evidence.orders_near_answers
            return is_near_answer or self.evidence.is_only_count(candidate, self.keywords)
        distinct = set()
        for other in self.evidence.get_search(candidate.values.shape).list_near(candidate.values):
            if self.statements.is_labelled(other):
                distinct.add(other.values.tobytes())
            if len(distinct) > MAX_LABELLED_CANDIDATES:
                return False
        return True

    def _is_stated(self, expected: Any, candidate: Candidate, alternatives: NamedValues) -> bool:
        """Return whether the weak match `candidate` counts: under its own label it needs fewer digits."""
        if self._has_visible_site(candidate) and not self.query.matches_any(alternatives, candidate):
            return True
        if self.query.accepts(expected, candidate.values, 0 * candidate.precision):
            return self._is_singled_out(candidate)
        if not self.statements.is_labelled(candidate) or not is_precise(candidate):
            return False
        result_count = len(self.statements.labelled_reports)
        return not self.query.matches_any(alternatives, candidate) and result_count <= MAX_LABELLED_CANDIDATES

    def _exclude_starter_values(self, matches: MatchGroups, starter_values: NamedValues) -> MatchGroups:
        if not matches.reported and not matches.internal:
            return matches
        starter = self.evidence.starter
        given = [self._find_matches(starter, value) for _, value in starter_values]
        if not all(starter.flow.is_literal(candidate) for found in given for candidate in found.reported):
            return MatchGroups()
        if not all(starter.flow.is_literal(candidate) for found in given for candidate in found.internal):
            return MatchGroups(matches.reported)
        return matches

    def _exclude_other_answers(self, matches: list[Match]) -> list[Match]:
        """Return `matches` without the unlabelled ones that may be another quantity."""
        return [
            match
            for match in matches
            if self.statements.is_labelled(match.candidate) or not self._may_be_other_quantity(match)
        ]

    def _may_be_other_quantity(self, match: Match) -> bool:
        candidate, target = match.candidate, self.query.get_target(match.expected)
        is_loose = not target.ndim and abs(candidate.values - target) > MAX_UNLABELLED_RTOL * abs(target)
        return (
            bool(is_loose and candidate.channel != "printed")
            or self.evidence.flow.is_library_output(candidate)
            or self.keywords.is_excluded(candidate.label)
            or self.evidence.is_known(candidate)
        )

    def _find_labelled_mistake(self) -> Candidate | None:
        """Return a labelled in-memory value that matches a known mistake and is a sibling item's answer."""
        internal = (match.candidate for match in self._group_matches(self.mistaken, self.correct).internal)
        return next(
            (c for c in internal if self.statements.is_labelled(c) and self.evidence.is_known(c)), None
        )
