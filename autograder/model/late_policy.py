"""The rubric's `late` block, and the penalty that it sets."""

import math
from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, model_validator

from autograder.model.strict import Strict
from autograder.model.timestamps import parse_time


class LatePolicy(Strict):
    """Each started day or hour after the due date costs a percentage of the maximum score."""

    due: Annotated[datetime, BeforeValidator(lambda value: parse_time(value))] | None = Field(
        None, description="The due date, with a zone. A student's own due date takes precedence"
    )
    percent_per_day: float | None = Field(None, ge=0, le=100, description="The cost of each started day")
    percent_per_hour: float | None = Field(None, ge=0, le=100, description="The cost of each started hour")
    grace_minutes: float = Field(0, ge=0, le=1e6, description="Lateness counts from this long after `due`")
    floor_percent: float = Field(0, ge=0, le=100, description="The penalty takes no score below this")

    @model_validator(mode="after")
    def _require_one_rate(self) -> LatePolicy:
        if (self.percent_per_day is None) == (self.percent_per_hour is None):
            raise ValueError("give exactly one of `percent_per_day` and `percent_per_hour`")
        return self

    @property
    def interval_name(self) -> Literal["day", "hour"]:
        return "hour" if self.percent_per_day is None else "day"

    @property
    def percent_per_interval(self) -> float:
        return self.percent_per_day or self.percent_per_hour or 0.0

    def count_intervals(self, delay: timedelta) -> int:
        """Return the number of started intervals for work that was submitted `delay` after its due date."""
        interval = timedelta(days=1) if self.interval_name == "day" else timedelta(hours=1)
        return max(math.ceil((delay - timedelta(minutes=self.grace_minutes)) / interval), 0)

    def compute_penalty(self, delay: timedelta, score: float, max_score: float) -> float:
        """Return the points to deduct from `score`, out of `max_score`, for work that is `delay` late."""
        penalty = max_score * self.percent_per_interval * self.count_intervals(delay) / 100
        return round(min(penalty, max(score - max_score * self.floor_percent / 100, 0.0)), 6)
