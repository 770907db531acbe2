"""Matches each submission to rows of a platform's sheet. An ambiguous match selects no row."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.model.report import Identity, Member
from autograder.model.text import fold_text
from autograder.platforms.sheet import Row, normalize_title, read_sheet
from autograder.platforms.uploads import ANONYMOUS_NAME

_SUBMISSION_COLUMN = ("submission", "group_name")
_STUDENT_COLUMN = ("student", "canvas_user_id")


@dataclass(frozen=True, eq=False)
class StudentRow:
    """One student's row of a platform's sheet, with the fields that identify the student."""

    cells: Row
    name: str
    platform_id: str
    institution_id: str = ""
    login: str = ""
    email: str = ""
    aliases: Sequence[str] = ()
    """Other names that a download can give this student."""
    groups: Mapping[str, str] = field(default_factory=dict)
    """The cells that may name the student's team, keyed by each spelling that a download can give them."""
    maximum: str = ""
    locked: bool = False

    def __str__(self) -> str:
        return f"{self.name} ({self.platform_id})".strip()


@dataclass
class MatchResult:
    rows: list[StudentRow] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """A description of each member who has no row, with the reason."""
    uncertain: list[str] = field(default_factory=list)


def read_match_file(path: Path) -> dict[str, list[str]]:
    """Return the student labels for each lowercase submission or group name in the CSV file `path`."""

    def is_header(cells: Row, _below: Row) -> bool:
        titles = set(map(normalize_title, cells))
        return all(
            titles & set(map(normalize_title, column)) for column in (_SUBMISSION_COLUMN, _STUDENT_COLUMN)
        )

    sheet = read_sheet(path, is_header, "the columns submission and student")
    get_submission, get_student = sheet.make_getter(*_SUBMISSION_COLUMN), sheet.make_getter(*_STUDENT_COLUMN)
    # Canvas leaves spaces and punctuation out of a group's name in its download.
    explicit_matches, from_canvas = defaultdict(list), sheet.find_column(_SUBMISSION_COLUMN[0]) is None
    for row in sheet.rows:
        if get_submission(row) and get_student(row):
            name = unicodedata.normalize("NFC", get_submission(row)).casefold()
            explicit_matches["".join(filter(is_word_character, name)) if from_canvas else name].append(
                get_student(row)
            )
    return dict(explicit_matches)


class StudentIndex:
    """Looks up `rows` by id, account, name or team. `explicit_matches` take precedence."""

    def __init__(self, rows: Sequence[StudentRow], explicit_matches: dict[str, list[str]]) -> None:
        self._explicit_matches = explicit_matches
        self._platform_ids = _Index(rows, _make_id_key, lambda row: [row.platform_id])
        self._institution_ids = _Index(rows, _make_id_key, lambda row: [row.institution_id])
        self._accounts = _Index(rows, _make_id_key, lambda row: [row.login, row.email])
        self._users = _Index(
            rows, _make_id_key, lambda row: [_get_user_name(row.login), _get_user_name(row.email)]
        )
        self._names = _Index(rows, _make_name_key, lambda row: [row.name])
        self._groups = _Index(rows, _make_group_key, lambda row: [*row.groups])

    def match_submission(self, student: str, identity: Identity) -> MatchResult:
        """Return the rows of the students who get the grade of the submission `student`."""
        result, members = MatchResult(), identity.members
        group = members[0].name or "" if len(members) == 1 else ""
        if labels := self._explicit_matches.get(student.casefold()) or self._explicit_matches.get(
            group.casefold()
        ):
            for label in labels:
                _add_unique_row(result, label, self._platform_ids[label] or self.find_by_label(label))
        elif not members:
            _add_unique_row(result, "", self.find_by_label(student))
        else:
            for member in members:
                self._add_member(result, member, (member.name or member.email or "") * (len(members) > 1))
        result.rows = list(dict.fromkeys(result.rows))
        return result

    def find_by_label(self, label: str) -> list[StudentRow]:
        """Return the rows in which any kind of id, or the name, equals `label`."""
        indexes = self._institution_ids, self._accounts, self._users, self._platform_ids, self._names
        return list(dict.fromkeys(row for index in indexes for row in index[label]))

    def _add_member(self, result: MatchResult, member: Member, label: str) -> None:
        name, email = member.name or "", member.email or ""
        if member.platform_id:
            self._add_upload(result, name, member.platform_id)
        elif rows := self._institution_ids[member.institution_id or ""] or self._accounts[email]:
            _add_unique_row(result, label, rows)
        elif not (email or member.institution_id) and self._groups[name]:
            self._add_team(result, name)
        else:
            # The same login in another domain proves nothing by itself.
            words = set(_split_words(name))
            users = [row for row in self._users[_get_user_name(email)] if words & set(_split_words(row.name))]
            similar = users or self._names[name]
            # Someone with another student number is a namesake.
            rows = [row for row in similar if not (row.institution_id and member.institution_id)]
            if _add_unique_row(result, label, rows):
                result.uncertain.append(f"taken for {rows[0]} by name alone")

    def _add_upload(self, result: MatchResult, name: str, platform_id: str) -> None:
        rows = [] if name == ANONYMOUS_NAME else self._platform_ids[platform_id]
        if any(_has_name(row, name) for row in rows):
            _add_unique_row(result, "", rows)
        elif self._groups[name]:
            self._add_team(result, name)
        # In a sheet of teams, the id may be a team's, which can equal a stranger's.
        elif _add_unique_row(result, "", [row for row in rows if not row.groups]):
            result.uncertain.append(f"has the id of {rows[0]}, but another name. For a group, use --match")

    def _add_team(self, result: MatchResult, name: str) -> None:
        """Add the members of the team that a download calls `name`, unless several teams have that name."""
        teams: dict[str, list[StudentRow]] = defaultdict(list)
        has_exact_match = any(name in row.groups for row in self._groups[name])
        for row in self._groups[name]:
            for alias, team in row.groups.items():
                if alias == name if has_exact_match else _make_group_key(alias) == _make_group_key(name):
                    teams[team].append(row)
        if len(teams) == 1:
            result.rows += teams.popitem()[1]
        else:
            result.missing.append(f"could be the team {' or '.join(map(repr, teams))}")


class _Index:
    """Maps `key(text)` to the `rows` for which `texts` returns that text."""

    def __init__(
        self, rows: Iterable[StudentRow], key: Callable[[str], str], texts: Callable[[StudentRow], list[str]]
    ) -> None:
        self._key = key
        self.entries: dict[str, list[StudentRow]] = defaultdict(list)
        for row in rows:
            for value in set(map(key, texts(row))) - {""}:
                self.entries[value].append(row)

    def __getitem__(self, text: str) -> list[StudentRow]:
        return self.entries.get(self._key(text), [])


def _add_unique_row(result: MatchResult, label: str, rows: list[StudentRow]) -> bool:
    """Add `rows` to `result` and return True if it is one row. Otherwise record `label` as missing."""
    if len(rows) == 1:
        result.rows += rows
    else:
        reason = f"could be {' or '.join(map(str, rows[:3]))}" if rows else "no row"
        result.missing.append(f"{label}: {reason}" if label else reason)
    return len(rows) == 1


def _has_name(row: StudentRow, name: str) -> bool:
    """Return whether `name` has the letters of a name of `row`, in any order.

    Canvas joins the words of a name, and Moodle's blind marking omits the id that ends it.
    """
    known_names = [_get_letters(known) for known in (row.name, *row.aliases)]
    known_names += [known.removesuffix(row.platform_id) for known in known_names]
    return sorted(_get_letters(name)) in map(sorted, known_names)


def is_word_character(character: str) -> bool:
    """Return whether Canvas keeps `character` when it puts a name into a file name."""
    return character == "_" or unicodedata.category(character)[0] in "LMN"


def _make_group_key(name: str) -> str:
    return " ".join(_split_words(name))


def _make_id_key(text: str) -> str:
    """Return a key for the id `text` under which 0071, 71 and 71.0 are equal."""
    text = text.strip().casefold()
    return number[1] if (number := re.fullmatch(r"0*(\d{1,30})(?:[.,]0+)?", text)) else text


def _get_user_name(account: str) -> str:
    return account.partition("@")[0]


def _split_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold_text(text))


def _get_letters(text: str) -> str:
    return "".join(_split_words(text))


def _make_name_key(name: str) -> str:
    return " ".join(sorted(_split_words(name)))
