"""The title, axis labels and legend of a plot."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field, model_validator

from autograder.checks.base import Check
from autograder.checks.case import Case
from autograder.matching.labels import Phrases, find_last_keyword
from autograder.model.verdict import Verdict, doubt, right, wrong
from autograder.trace.run import PlotAxes

type Text = Literal["title", "x", "y", "z", "legend"]

_NOUNS: frozendict[str, str] = frozendict(
    title="title", x="x-axis label", y="y-axis label", z="z-axis label", legend="legend"
)
"""In the order of `PlotAxes.texts`."""


class PlotLabelsCheck(Check):
    """Each text in `require` earns an equal fraction."""

    kind: Literal["plot_labels"]
    require: tuple[Text, ...] = Field(("x", "y"), min_length=1, description="The texts that a plot must have")
    words: dict[Text, Phrases] = Field({}, description="For a required text, words of which it must have one")
    plot: str | None = Field(None, description="An earlier `plot` item, whose axes are the ones to judge")
    count: int = Field(1, ge=1, description="Without `plot`: how many distinct plots must have the texts")
    hidden_runs: bool = False

    @model_validator(mode="after")
    def _check_keys(self) -> PlotLabelsCheck:
        if unknown := sorted(self.words.keys() - self.require):
            raise ValueError(f"`words` names `{unknown[0]}`, which is not in `require`")
        if self.plot and self.count > 1:
            raise ValueError(f"`plot` names one plot, so `count` must be 1, got {self.count}")
        return self

    def list_earlier_items(self) -> Iterator[str]:
        return iter([self.plot] if self.plot else [])

    def judge(self, case: Case) -> Verdict:
        if case.visible.evidence.matches_starter and _list_plots(case) == _list_plots(case.starter):
            return wrong("The program draws no plot of its own.")
        panels = sorted(self._select_panels(case), key=self._rank_panel)
        # A figure is recorded again if it changes after it is saved, and its best version counts.
        distinct = {_get_data(panel): panel for panel in reversed(panels)}
        chosen = sorted(distinct.values(), key=self._rank_panel)[: self.count]
        reasons = [] if len(chosen) == self.count else [f"{len(chosen)} of {self.count} plots were found."]
        for panel in chosen:
            if missing := self._list_missing(panel):
                location = case.run.format_location(panel.file, panel.line)
                nouns = " and no ".join(_NOUNS[text] for text in missing)
                reasons.append(f"The plot{f' of {location}' if location else ''} has no {nouns}.")
        if not chosen:
            return wrong("The program draws no plot.")
        details = {"found": list(chosen[-1].texts), "file": chosen[-1].file, "line": chosen[-1].line}
        if unexpected := [text for panel in chosen for text in self._list_unexpected(panel)]:
            return doubt(f"A TA will read the {_NOUNS[unexpected[0]]}.", note=" ".join(reasons), **details)
        present_count = sum(len(self.require) - len(self._list_missing(panel)) for panel in chosen)
        credit = present_count / (self.count * len(self.require))
        return wrong(" ".join(reasons), credit=credit, **details) if reasons else right(**details)

    def _select_panels(self, case: Case) -> list[PlotAxes]:
        """Return the axes that show what the item `plot` matched or, if it matched nothing, all axes."""
        panels = case.run.panels
        sources = (
            {(candidate.order, candidate.label) for candidate in case.verdict(self.plot).evidence}
            if self.plot
            else ()
        )
        matched = [_get_data(panel) for panel in panels if (panel.order, panel.caption) in sources]
        return [panel for panel in panels if any(data <= _get_data(panel) for data in matched)] or panels

    def _rank_panel(self, panel: PlotAxes) -> tuple[int, int]:
        return len(self._list_missing(panel)), len(self._list_unexpected(panel))

    def _list_missing(self, panel: PlotAxes) -> list[Text]:
        return [text for text in self.require if not _get_text(panel, text)]

    def _list_unexpected(self, panel: PlotAxes) -> list[Text]:
        """Return the texts that `panel` has, but without one of their `words`."""
        contents = {text: _get_text(panel, text) for text in self.words}
        return [
            text
            for text, words in contents.items()
            if words and not find_last_keyword(words, self.words[text])
        ]


def _get_text(panel: PlotAxes, text: Text) -> str:
    index = list(_NOUNS).index(text)
    return " ".join(panel.texts[index : None if text == "legend" else index + 1]).strip()


def _get_data(panel: PlotAxes) -> frozenset[bytes]:
    return frozenset(series.rows.tobytes() for series in panel.series)


def _list_plots(case: Case) -> list[tuple[frozenset[bytes], tuple[str, ...]]]:
    return [(_get_data(panel), panel.texts) for panel in case.visible.run.panels]
