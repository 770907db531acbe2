"""The answer key in a terminal."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

MAX_LIST_ENTRIES = 9


def print_answer_key(key: dict[str, Any], console: Console) -> None:
    table = Table("Item", "Points", "Answer", title=Text(key["title"]), box=box.SIMPLE_HEAD)
    for item_id, item in key["items"].items():
        lines = [_abbreviate_value(item["answer"], 7)] if "answer" in item else []
        lines += [
            f"reading {name}: {_abbreviate_value(value, 7)}"
            for name, value in item.get("readings", {}).items()
        ]
        lines += [
            f"mistake {name}: {_abbreviate_value(value, 7)}"
            for name, value in item.get("mistakes", {}).items()
        ]
        lines += filter(None, [item["model_answer"]])
        table.add_row(item_id, f"{item['points']:g}", Text("\n".join(lines) or f"({item['title']})"))
    console.print(table)
    rows = {name: figures for name, figures in key["overview"].items() if isinstance(figures, dict)}
    for name, figure in key["overview"].items():
        if name not in rows:
            console.print(Text(f"{name}: {_abbreviate_value(figure, 7)}"))
    if rows:
        columns = list(dict.fromkeys(column for row in rows.values() for column in row))
        table = Table("", *columns, box=box.SIMPLE_HEAD)
        for name, row in rows.items():
            table.add_row(
                Text(name), *(Text(_abbreviate_value(row.get(column, ""), 3)) for column in columns)
            )
        console.print(table)


def _abbreviate_value(value: Any, digits: int) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_abbreviate_value(entry, digits)}" for name, entry in value.items())
    if isinstance(value, list):
        more = [f"... {len(value)} in all"] if len(value) > MAX_LIST_ENTRIES else []
        entries = [_abbreviate_value(entry, digits) for entry in value[:MAX_LIST_ENTRIES]]
        return f"[{', '.join(entries + more)}]"
    return f"{value:.{digits}g}" if isinstance(value, float) else str(value)
