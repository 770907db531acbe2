"""Evidence and reference values to verdicts, one kind of check a file."""

from typing import Annotated

from pydantic import Field

from autograder.checks.band import BandCheck
from autograder.checks.custom import AnyComparisonCheck, CustomCheck
from autograder.checks.layout import LayoutCheck
from autograder.checks.manual import ManualCheck
from autograder.checks.plot_labels import PlotLabelsCheck
from autograder.checks.proportion import ProportionCheck
from autograder.checks.runs import RunsCheck
from autograder.checks.steps import StepsCheck

AnyCheck = Annotated[
    AnyComparisonCheck
    | BandCheck
    | CustomCheck
    | LayoutCheck
    | ManualCheck
    | PlotLabelsCheck
    | ProportionCheck
    | RunsCheck
    | StepsCheck,
    Field(discriminator="kind"),
]
