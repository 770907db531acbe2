"""The reference module of the SVD assignment."""

from . import error_rates as error_rates
from .inputs import READINGS as READINGS
from .inputs import Parameters as Parameters
from .inputs import hidden_data as hidden_data
from .plots import judge_plots as judge_plots
from .residuals import judge_errors as judge_errors
from .subspace_steps import count_power_iterations as count_power_iterations
from .vectors import judge_direction as judge_direction
from .vectors import judge_offset as judge_offset
from .vectors import judge_plane as judge_plane
from .weights import judge_weights as judge_weights
