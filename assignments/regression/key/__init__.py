"""The regression homework's reference module. The mathematics is in `reference`."""

from .answers import eigenpairs, mmse, overview, projector, spectral_terms, truncation_mse, weight
from .coefficients import judge_coefficients
from .matrices import judge_conditioning, judge_method
from .parameters import READINGS, Parameters
from .plots import judge_plots

__all__ = [
    "Parameters",
    "eigenpairs",
    "judge_coefficients",
    "judge_conditioning",
    "judge_method",
    "judge_plots",
]
__all__ += ["READINGS", "mmse", "overview", "projector", "spectral_terms", "truncation_mse", "weight"]
