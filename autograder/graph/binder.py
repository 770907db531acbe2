"""Searches for the hypothesis that best explains a run.

The search starts from the correct forms. It changes one step at a time, recomputes the descendants, and keeps
a change only if it explains more of the run. Readings and samples are tried first, then listed mistakes, and
last the recorded values that no form gives and generic edits of the step. So an extra experiment never
displaces complete, correct work.

A program usually does the same on every run. So a hidden run first tries the visible run's hypothesis, and is
searched only if that explains less of it.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from autograder.graph.options import Evaluator, Hypothesis, Option
from autograder.graph.scoring import Assessment, assess_hypothesis
from autograder.graph.structure import StepNode

type Change = dict[StepNode, Option | None]
type Proposer = Callable[[list[StepNode]], Iterator[list[Change]]]
"""Takes the elements of a step, and yields groups of alternative changes."""

MAX_EVALUATIONS = 30_000
"""The limit on calls of the author's functions. Unlike a timeout, it keeps the result reproducible."""
MAX_ROUNDS = 16
MAX_ALTERNATIVES = 16
MAX_LOST_MATCHES = 2
"""A change is abandoned once the later steps have lost this many more matches than they have gained."""


class Binder:
    """`templates` holds a correct value of each of `nodes`, for its shape where no form has a value.

    The first hypothesis has the forms of `guide`, which assesses another run, or else the correct forms.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        nodes: Sequence[StepNode],
        templates: Hypothesis,
        guide: Assessment | None = None,
    ) -> None:
        self._evaluator = evaluator
        self._nodes = nodes
        self._templates = templates
        self._steps: dict[str, list[StepNode]] = defaultdict(list)
        self._descendants: dict[StepNode, set[StepNode]] = {}
        """Each set includes the node itself."""
        for node in reversed(nodes):
            self._descendants[node] = {node}.union(*(self._descendants[child] for child in node.children))
        self.hypothesis: dict[StepNode, Option | None] = {}
        guide_options = {node.key: option for node, option in guide.options.items()} if guide else {}
        for node in nodes:
            self._steps[node.step.name].append(node)
            self.hypothesis[node] = self._choose_first_option(node, guide_options.get(node.key))
            self._choose_sample(node, self.hypothesis, {})
        self.assessment = assess_hypothesis(nodes, self.hypothesis)
        self._attempts: set[Hashable] = set()
        """The changes that have been tried, each with the options that determine its outcome."""
        self._alternatives: list[Hypothesis] = []

    def _choose_first_option(self, node: StepNode, guide: Option | None) -> Option | None:
        """Return the option that corresponds to `guide`. An error yields to a correct form of its record."""
        previous = self._evaluator.find_counterpart(node, guide, self.hypothesis)
        if not previous or not previous.is_error:
            return self._choose_option(node, self.hypothesis, previous)
        correct = self._evaluator.iterate_options(node, self.hypothesis, "correct") if previous.source else ()
        return next((option for option in correct if option.source == previous.source), previous)

    @property
    def alternatives(self) -> list[Hypothesis]:
        """Hypotheses with the same errors, in which a step takes another correct value that the run holds.

        A program may repeat an experiment, and take each of its results from another repetition.
        """
        errors = set(filter(_is_error, self.hypothesis.values()))
        return [
            hypothesis
            for hypothesis in self._alternatives
            if set(filter(_is_error, hypothesis.values())) == errors
        ]

    @property
    def is_exhausted(self) -> bool:
        return self._evaluator.evaluation_count > MAX_EVALUATIONS

    def search(self) -> None:
        """Improve `hypothesis` until no single change explains more of the run."""
        proposers = (
            self._propose_correct,
            self._propose_listed,
            self._propose_unlisted,
            self._propose_edited,
        )
        for _ in range(MAX_ROUNDS):
            if not any(self._apply_best_changes(propose) for propose in proposers):
                return

    def _apply_best_changes(self, propose: Proposer) -> bool:
        """Apply the best of each group of changes that `propose` yields. Return True if any was applied."""
        initial = self.hypothesis
        for elements in self._steps.values():
            for changes in propose(elements):
                if not changes:
                    continue
                best = self.hypothesis, self.assessment
                for hypothesis in (
                    completed for change in changes for completed in self._complete_change(change)
                ):
                    assessment = assess_hypothesis(self._nodes, hypothesis)
                    is_better = assessment.is_better_than(best[1])
                    self._keep_alternative(best[0] if is_better else hypothesis, elements)
                    if is_better:
                        best = hypothesis, assessment
                self.hypothesis, self.assessment = best
                self._evaluator.discard_options(self.hypothesis)
        return self.hypothesis is not initial

    def _keep_alternative(self, hypothesis: Hypothesis, elements: list[StepNode]) -> None:
        later = set[StepNode]().union(*(self._descendants[node] for node in elements)).difference(elements)
        is_recorded = all(
            _is_supported(hypothesis[node]) and not _is_error(hypothesis[node]) for node in elements
        )
        if (
            is_recorded
            and len(self._alternatives) < MAX_ALTERNATIVES
            and any(_is_proven(hypothesis[n]) for n in later)
        ):
            self._alternatives.append(hypothesis)

    def _is_open(self, node: StepNode) -> bool:
        """Return True if another value of `node` could close a gap, or explain an error more simply."""
        return _is_error(self.hypothesis[node]) or self._has_gap(self._descendants[node])

    def _has_gap(self, nodes: Iterable[StepNode]) -> bool:
        """Return True if one of `nodes` is unconfirmed or unreported, or has an error that is not listed."""
        costs, hypothesis = self.assessment.node_costs, self.hypothesis
        return any(
            costs[node] or ((x := hypothesis[node]) and x.kind in ("unlisted", "review")) for node in nodes
        )

    def _feeds_gap(self, node: StepNode) -> bool:
        """Return True if a gap or an error follows `node`, with no value that the run holds in between."""
        pending = [node]
        for current in pending:
            if self._has_gap([current]):
                return True
            if current is node or not _is_proven(self.hypothesis[current]):
                pending += [child for child in current.children if child not in pending]
        return False

    def _propose_correct(self, elements: list[StepNode]) -> Iterator[list[Change]]:
        for node in elements:
            current, is_open = self.hypothesis[node], self._is_open(node)
            if is_open or _is_supported(current):
                options = self._evaluator.iterate_options(node, self.hypothesis, "correct")
                others = [
                    option for option in options if option is not current and (is_open or option.support)
                ]
                others = [option for option in others if not self._is_redundant(node, option)]
                # An error that a later change has made unnecessary is withdrawn, even if no value remains.
                withdrawal: list[Change] = [{node: None}] if _is_error(current) else []
                yield [{node: option} for option in others] or withdrawal

    def _is_redundant(self, node: StepNode, option: Option) -> bool:
        """Return True if `option` only repeats the value and the evidence of the default form of `node`."""
        current = self.hypothesis[node]
        return (
            current is not None
            and current.form is node.step.forms[0]
            and not current.is_error
            and _is_proven(current)
            and _is_same_value(option.value, current.value)
            and self.assessment.confirmed.issuperset(option.parents)
        )

    def _propose_listed(self, elements: list[StepNode]) -> Iterator[list[Change]]:
        open_nodes = list(filter(self._is_open, elements))
        if not open_nodes:
            return
        # A mistake in a loop body applies to every element, even where it happens to give a correct value.
        by_key: dict[object, Change] = defaultdict(dict)
        for node in elements:
            for option in self._evaluator.iterate_options(node, self.hypothesis, "mistake", "review"):
                by_key[option.key].setdefault(node, option)
        changes = list(by_key.values())
        if len(open_nodes) < len(elements):
            changes += [{node: change[node] for node in open_nodes if node in change} for change in changes]
        yield changes

    def _propose_unlisted(self, elements: list[StepNode]) -> Iterator[list[Change]]:
        for node in (node for node in elements if node.children and self._feeds_gap(node)):
            option = self.hypothesis[node]
            is_used = bool(self.assessment.confirmed.intersection(node.children))
            # Unrelated pairs of scalars often share a simple relation, such as a variance and its root.
            if option and option.support and (is_used or isinstance(option.value, float)):
                continue
            if template := option or self._templates[node]:
                yield [
                    {node: option} for option in self._evaluator.get_unlisted_options(node, template.value)
                ]

    def _propose_edited(self, elements: list[StepNode]) -> Iterator[list[Change]]:
        by_key: dict[object, Change] = defaultdict(dict)
        confirmed = self.assessment.confirmed
        for node in (n for n in elements if n not in confirmed):
            for option in self._evaluator.iterate_edited_options(node, self.hypothesis):
                # An edit that drops an operation gives an intermediate result, which proves nothing.
                if option.support and option.support.reported:
                    by_key[option.key][node] = option
        yield list(by_key.values())

    def _complete_change(self, change: Change) -> Iterator[dict[StepNode, Option | None]]:
        """Yield the hypothesis with `change` and its consequences: with the later errors, then without."""
        affected = set[StepNode]().union(*(self._descendants[node] for node in change))
        has_later_errors = any(_is_error(self.hypothesis[node]) for node in affected - change.keys())
        for keeps_errors in (True, False) if has_later_errors else (False,):
            attempt = self._describe_attempt(change, affected, keeps_errors)
            if attempt not in self._attempts and not self.is_exhausted:
                self._attempts.add(attempt)
                if hypothesis := self._apply_change(change, affected, keeps_errors):
                    yield hypothesis

    def _describe_attempt(self, change: Change, affected: set[StepNode], keeps_errors: bool) -> Hashable:
        """Return a key that is equal for calls of `_apply_change` that recompute the same values."""
        inputs = {parent for node in affected for parent in node.get_parents()} - affected
        kept = [
            (node, option.key if option.form else option)
            for node in affected - change.keys()
            if (option := self.hypothesis[node])
            and (keeps_errors if option.is_error else option.key != (node.step.forms[0], 0))
        ]
        return frozenset([*change.items(), *kept, *((node, self.hypothesis[node]) for node in inputs)])

    def _apply_change(
        self, change: Change, affected: set[StepNode], keeps_errors: bool
    ) -> dict[StepNode, Option | None] | None:
        """Return the hypothesis with `change` and `affected` recomputed, or None once it cannot be better."""
        previous, balance = self.hypothesis, 0
        hypothesis = dict(previous)
        for node in (node for node in self._nodes if node in affected):
            if node in change:
                hypothesis[node] = change[node]
            else:
                is_kept = keeps_errors or not _is_error(previous[node])
                hypothesis[node] = self._choose_option(node, hypothesis, previous[node] if is_kept else None)
                self._choose_sample(node, hypothesis, change)
                balance += _is_proven(hypothesis[node]) - _is_proven(previous[node])
            if balance < -MAX_LOST_MATCHES:
                return None
        return hypothesis

    def _choose_sample(
        self, node: StepNode, hypothesis: dict[StepNode, Option | None], change: Change
    ) -> None:
        """If the run lacks `node`, try the other samples for each parent that only `node` depends on."""
        for parent in node.get_parents():
            current = hypothesis[parent]
            if _is_supported(hypothesis[node]) or parent.children != [node] or parent in change:
                continue
            if not current or not current.samples or current.is_error:
                continue
            for sample in self._evaluator.iterate_options(parent, hypothesis, "correct"):
                trial = {**hypothesis, parent: sample}
                if _is_proven(option := self._choose_option(node, trial, None)):
                    hypothesis.update({parent: sample, node: option})
                    return

    def _choose_option(
        self, node: StepNode, hypothesis: Hypothesis, previous: Option | None
    ) -> Option | None:
        """Return the first correct option that the run holds, or else the counterpart of `previous`."""
        counterpart = previous
        if previous and previous.form:
            options = self._evaluator.get_options(node, previous.form, hypothesis)
            similar = (option for option in options if option.key == previous.key)
            counterpart = previous if previous in options else next(similar, None)
            if _is_supported(counterpart):
                return counterpart
        first = None
        for option in self._evaluator.iterate_options(node, hypothesis, "correct"):
            if _is_supported(option):
                return option
            first = first or option
            if not option.is_searchable:
                break
        return counterpart or first


def _is_same_value(first: object, second: object) -> bool:
    """Return True for one object, or for equal scalars."""
    return first is second or (isinstance(first, float) and isinstance(second, float) and first == second)


def _is_error(option: Option | None) -> bool:
    return option is not None and option.is_error


def _is_proven(option: Option | None) -> bool:
    """Return True if the run holds the value of `option`, and that is evidence for its parents."""
    return bool(option and option.form and option.support and not option.support.is_isolated)


def _is_supported(option: Option | None) -> bool:
    return option is not None and option.support is not None
