"""Parses times as people and spreadsheets write them, and makes the timestamps of log lines."""

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

lazy from dateutil import parser

_EXAMPLE = "2027-01-31 23:59 -05:00"
_CLOCK = re.compile(r"\d:\d\d|\d ?[ap]\.?m\b", re.I)
_YEAR = re.compile(r"(?<!:\d\d[.,])(?<!\d)(?:19|20)\d\d(?!\d)")
_ZONE = re.compile(
    r"(?P<local>.*(?:\d:\d\d(?:[.,]\d+)?|\d ?[ap]\.?m\b\.?)) ?(?:"
    r"(?:UTC|GMT)? ?(?P<sign>[-+])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?"
    r"|(?P<utc>Z|UTC|GMT)|(?P<name>[a-z]+(?:/[\w+-]+)+))",
    re.I,
)


class MissingTimeZoneError(ValueError):
    """A time has no zone, and there is no default."""


def parse_time(value: object, default_zone: tzinfo | None = None) -> datetime:
    """Return `value` as a time with a fixed UTC offset. `default_zone` applies if it names no zone.

    Raises ValueError, with a reason that does not repeat `value`, unless `value` has exactly one meaning.
    """
    text = value.isoformat() if isinstance(value, date) else " ".join(str(value).split())
    text, zone = _split_zone(text.replace("\N{MINUS SIGN}", "-"))
    local = _parse_local_time(text)
    if (zone := zone or default_zone) is None:
        raise MissingTimeZoneError(f"the time has no zone; write it as {_EXAMPLE}")
    offset, other_offset = (local.replace(tzinfo=zone, fold=fold).utcoffset() for fold in (0, 1))
    if offset != other_offset:
        raise ValueError(f"a clock change in {zone} skips or repeats this time; write it as {_EXAMPLE}")
    return local.replace(tzinfo=timezone(offset or timedelta()))


def parse_zone_name(name: str) -> tzinfo:
    """Return the IANA time zone `name`. Raises ValueError if there is none."""
    try:
        return ZoneInfo(name)
    except KeyError, ValueError, OSError:
        raise ValueError(f"{name!r} is not a time zone such as America/Chicago") from None


def get_later_time(previous: datetime | None) -> datetime:
    """Return the current time, or just after `previous` if clocks disagree. Log lines are ordered by time."""
    now = datetime.now(UTC)
    return max(now, previous.astimezone(UTC) + timedelta(microseconds=1)) if previous else now


def _split_zone(text: str) -> tuple[str, tzinfo | None]:
    """Return `text` without its zone, and the zone. dateutil would invert the sign of `UTC+2`."""
    if not (match := _ZONE.fullmatch(text)):
        return text, None
    if match["name"]:
        return match["local"], parse_zone_name(match["name"])
    if match["utc"]:
        return match["local"], UTC
    offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
    return match["local"], timezone(-offset if match["sign"] == "-" else offset)


def _parse_local_time(text: str) -> datetime:
    def reject_zone(name: str | None, offset: int | None) -> None:
        if name or offset is not None:
            raise ValueError(f"the zone is not a UTC offset or an IANA name; write it as {_EXAMPLE}")

    if not _CLOCK.search(text) or not _YEAR.search(text):
        raise ValueError(f"a date with a four-digit year and a time of day is required, such as {_EXAMPLE}")
    try:
        # A field that `text` omits shows as a difference between the two defaults.
        candidates = {
            parser.parse(
                text,
                default=default,
                dayfirst=day_first and not re.match(r"\D*\d{4}", text),
                tzinfos=reject_zone,
            )
            for default, day_first in ((datetime(2000, 1, 1), False), (datetime(2004, 3, 3), True))
        }
    except parser.ParserError, OverflowError:
        raise ValueError(f"this is not a date and time such as {_EXAMPLE}") from None
    if len(candidates) > 1:
        dates = " or ".join(str(candidate.date()) for candidate in sorted(candidates))
        raise ValueError(f"the date is ambiguous ({dates}); write the year first, as in {_EXAMPLE}")
    return candidates.pop()
