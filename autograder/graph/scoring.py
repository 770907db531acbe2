"""Measures how well a hypothesis explains a run."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from autograder.graph.options import Hypothesis, Option
from autograder.graph.structure import StepNode

UNREPORTED_COST = 0.7
"""Of a result that is computed but never reported. An unconfirmed node costs 1."""
INEXACT_COST = 0.05
ERROR_COSTS = {"mistake": 0.5, "review": 0.55, "unlisted": 0.6}
"""Each is below `UNREPORTED_COST`, so what the program reports outweighs what it only holds."""
ELEMENT_COST = 0.01
"""Of each node that takes an incorrect form, so that no more elements are blamed than necessary."""
CHANNEL_WEIGHT = 0.25
READING_COST = 0.1


@dataclass(frozen=True)
class Assessment:
    options: dict[StepNode, Option]
    supported: list[StepNode]
    """The nodes whose own support counts."""
    confirmed: set[StepNode]
    """The nodes whose value the run holds, or from whose value a confirmed node is computed."""
    node_costs: dict[StepNode, float]
    """Positive for the nodes that another hypothesis could explain better."""
    cost: float

    @cached_property
    def support(self) -> float:
        """The weight of the evidence. It only breaks ties in `cost`, so it is computed on first use."""
        supports = (self.options[node].support for node in self.supported if node in self.confirmed)
        weight = sum(1 + CHANNEL_WEIGHT * len(support.report_counts) for support in supports if support)
        reading_count = sum(option.form is not node.step.forms[0] for node, option in self.options.items())
        return round(weight - READING_COST * reading_count, 6)

    def explains_as_well_as(self, other: Assessment) -> bool:
        """Return True if this run has the errors and gaps of the run of `other`, and as much evidence."""
        return self._get_outline() == other._get_outline() and (
            self._get_sources() == other._get_sources() or self.support >= other.support
        )

    def _get_outline(self) -> list[Hashable]:
        errors = {node: option.key for node, option in self.options.items() if option.is_error}
        return [(n.key, cost, n in self.confirmed, errors.get(n)) for n, cost in self.node_costs.items()]

    def _get_sources(self) -> list[Hashable]:
        return [option.source for option in self.options.values()]

    def is_better_than(self, other: Assessment) -> bool:
        return self.support > other.support if self.cost == other.cost else self.cost < other.cost


def assess_hypothesis(nodes: Sequence[StepNode], hypothesis: Hypothesis) -> Assessment:
    """Return the cost of the errors and gaps in `hypothesis`. `nodes` lists parents before children."""
    options = {node: option for node in nodes if (option := hypothesis[node])}
    supported = _find_supported(options)
    confirmed = _find_confirmed(options, supported)
    proven_steps = {node.step for node in confirmed}
    node_costs = {node: _get_node_cost(node, hypothesis[node], node in confirmed) for node in nodes}
    errors = [(node, option) for node, option in options.items() if option.is_error]
    distinct_errors = {(node.step, option.form and option.key): option.kind for node, option in errors}
    cost = sum(node_costs.values()) + sum(ERROR_COSTS[kind] for kind in distinct_errors.values())
    # An error needs evidence of its own.
    cost += sum(ELEMENT_COST if node in confirmed or node.step in proven_steps else 1 for node, _ in errors)
    uses = Counter(option.support.identity for option in options.values() if option.support)
    cost += sum(ELEMENT_COST for _, option in errors if option.support and uses[option.support.identity] > 1)
    return Assessment(options, supported, confirmed, node_costs, round(cost, 6))


def _find_confirmed(options: dict[StepNode, Option], supported: list[StepNode]) -> set[StepNode]:
    isolated = {node for node in supported if (support := options[node].support) and support.is_isolated}
    confirmed = set(supported) - isolated
    for node, option in reversed(options.items()):
        if node in confirmed:
            confirmed.update(option.parents)
    proven_steps = {node.step for node in confirmed}
    for node, option in options.items():
        has_confirmed_parents = confirmed.issuperset(option.parents)
        if node in isolated and (has_confirmed_parents or node.step in proven_steps):
            confirmed.add(node)
        elif has_confirmed_parents and not option.is_searchable and not option.is_error:
            confirmed.add(node)  # No run can hold such a value, so its parents are all the evidence.
    return confirmed


def _find_supported(options: dict[StepNode, Option]) -> list[StepNode]:
    """Return the nodes whose own support counts.

    After an error, a match must be exact, and must not be the same record as another node's. Otherwise any
    value of one part of the work could pass for a mistaken value of another part.
    """
    if not any(option.is_error for option in options.values()):
        return [node for node, option in options.items() if option.support]
    errors: dict[StepNode, frozenset[StepNode]] = {}
    for node, option in options.items():
        own = frozenset([node] if option.is_error else [])
        errors[node] = own.union(*(errors[parent] for parent in option.parents))
    supported = []
    claims: Counter[Hashable] = Counter()
    for node in sorted(options, key=lambda node: len(errors[node])):
        option = options[node]
        if option.support is None or option.form is None:
            continue
        identity = option.support.identity
        is_inherited = any((s := options[p].support) and s.identity == identity for p in option.parents)
        is_credible = option.support.is_exact or (option.support.is_isolated and not option.is_error)
        claim_count = claims[identity]
        is_unclaimed = not claim_count or claim_count < max(option.support.report_counts.values(), default=1)
        if not errors[node] or (is_credible and is_unclaimed and not is_inherited):
            supported.append(node)
            claims[identity] += not is_inherited
    return supported


def _get_node_cost(node: StepNode, option: Option | None, is_confirmed: bool) -> float:
    if option is None:
        return 1.0
    if not is_confirmed:
        return 1.0 if node.children or option.is_searchable else 0.0
    support = option.support
    is_result = not node.children or isinstance(option.value, float)
    unreported_cost = UNREPORTED_COST if is_result and not (support and support.reported) else 0.0
    return unreported_cost + (INEXACT_COST if support and not support.is_exact else 0.0)
