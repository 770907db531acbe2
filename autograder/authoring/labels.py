"""Reads the labels file, which gives the expected verdict for each sample and item."""

from collections.abc import Collection, Mapping
from pathlib import Path

from autograder.model import report
from autograder.rubric.document import YamlDocument, suggest_name
from autograder.rubric.model import Rubric

PASSED = "passed"
_STATUSES_BY_LABEL = {
    PASSED: ("passed",),
    "wrong": ("failed", "partial"),
    "pending": ("needs_review",),
    "any": ("passed", "failed", "partial", "needs_review"),
}


def read_labels(path: Path, rubric: Rubric, samples: Collection[str]) -> dict[str, dict[str, str]]:
    """Return the labels in `path` by sample and item id, validated against `samples` and `rubric`."""
    document = YamlDocument(path)

    def validate_mapping(
        content: object, valid_keys: Collection[str], key_description: str, *location: str
    ) -> Mapping[str, object]:
        if not isinstance(content or {}, dict):
            raise document.make_error(location, "write this as `sample: {item: label}`.")
        mapping = {str(key): value for key, value in content.items()} if isinstance(content, dict) else {}
        for name in sorted(mapping.keys() - valid_keys):
            raise document.make_error(
                [*location, name], f"`{name}` is not {key_description}. {suggest_name(name, valid_keys)}"
            )
        return mapping

    item_ids, valid_labels = [item.id for item in rubric.items], [*_STATUSES_BY_LABEL, *rubric.mistakes]
    labels: dict[str, dict[str, str]] = {}
    for sample, sample_labels in validate_mapping(document.content, samples, "a sample").items():
        labels[sample] = {
            item: str(label)
            for item, label in validate_mapping(sample_labels, item_ids, "an item's id", sample).items()
        }
        for item, label in labels[sample].items():
            if label not in valid_labels:
                message = f"`{label}` is neither a verdict nor a mistake. {suggest_name(label, valid_labels)}"
                raise document.make_error([sample, item], message)
    return labels


def satisfies_label(item: report.ItemResult, label: str) -> bool:
    """Return True if `item` has the status or mistake that `label` names. `error` satisfies none."""
    return item.status in _STATUSES_BY_LABEL[label] if label in _STATUSES_BY_LABEL else item.mistake == label
