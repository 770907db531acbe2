"""The affine images of the points that a program computes, and the lines and planes that it draws."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import orth

from autograder.api import Array, Candidate, Case, PlotAxes, plot_data, symbols
from reference.subspaces import decompose_points

from .inputs import POINTS

FLAT_RTOL = 1e-4
"""A direction with less than this fraction of the largest spread is rounding error."""
ROUNDED_ATOL = 0.01
"""A unit vector that misses by less than this may have been typed with few digits."""
MIN_CLOUD_SIZE = 50
DRAWING_KINDS = ("points", "arrows", "surface")


@dataclass(frozen=True, eq=False)
class Subspace:
    """The span of the rows of `vectors`. For a cloud, `source` is `centre + (points - mean) @ vectors`."""

    source: Candidate
    vectors: Array
    centre: Array = field(default_factory=lambda: np.zeros(3))
    panel: PlotAxes | None = None

    @cached_property
    def basis(self) -> Array:
        """Orthonormal columns."""
        return np.asarray(orth(self.vectors.T, FLAT_RTOL))

    @property
    def rank(self) -> int:
        return int(self.basis.shape[1])

    @property
    def is_data(self) -> bool:
        """Whether the cloud is the points themselves, with any mean."""
        return np.allclose(self.vectors, np.eye(3), atol=FLAT_RTOL)

    def compute_gap(self, columns: Any) -> float:
        """Return the sine of the largest angle to the span of `columns`."""
        other = orth(np.reshape(columns, (3, -1)), FLAT_RTOL)
        return float(np.linalg.norm(self.basis - other @ other.T @ self.basis, 2))


class Geometry:
    """What the run of `case` holds and plots, in terms of the points as the program loaded them."""

    def __init__(self, case: Case) -> None:
        self.points: Array = case.binding.get_value("points")
        self.fit, self.tolerance = decompose_points(self.points), case.parameters.tolerance
        records = (record for record in case.run.distinct_arrays if record.array.size == self.points.size)
        self.held = [cloud for record in records for cloud in self._fit_cloud(symbols.to_candidate(record))]
        self.plotted = [cloud for panel in case.run.panels for cloud in self._list_plotted(panel)]
        self.drawings = [drawing for panel in case.run.panels for drawing in self._read_drawing(panel)]
        is_unread = case.run.has_read(POINTS) is False and not self.held
        self.is_absent = is_unread or case.visible.evidence.matches_starter

    def is_near(self, values: Any, expected: Any) -> bool:
        """Return whether `values` equal `expected`, within the tolerance at the scale of the mean."""
        return bool(np.abs(values - expected).max() <= self.tolerance * np.abs(self.fit.offset).max())

    def has_mean(self, cloud: Subspace) -> bool:
        return self.is_near(cloud.centre, self.fit.offset)

    def is_projection(self, cloud: Subspace, basis: Array) -> bool:
        """Return whether `cloud` is the projection on the orthonormal columns of `basis`, with any mean."""
        return np.allclose(cloud.vectors, basis @ basis.T, atol=10 * self.tolerance)

    def is_best(self, cloud: Subspace, rank: int) -> bool:
        return self.is_projection(cloud, self.fit.axes[:rank].T)

    def list_clouds(self, *ranks: int) -> list[Subspace]:
        return [cloud for rank in ranks for cloud in self.plotted + self.held if cloud.rank == rank]

    def list_approximations(self, rank: int) -> list[Subspace]:
        """Return the plotted clouds of `rank` or else those about the mean. A single term lies about 0."""
        clouds = [cloud for cloud in self.list_clouds(rank) if cloud.panel or self.has_mean(cloud)]
        clouds = [cloud for cloud in clouds if not self._is_residual(cloud)]
        return [cloud for cloud in clouds if cloud.panel] or clouds

    def _is_residual(self, cloud: Subspace) -> bool:
        """Return whether `cloud` is the points minus an approximation that was computed before it."""
        first = next(
            (held_cloud for held_cloud in self.held if np.allclose(held_cloud.vectors, cloud.vectors)), cloud
        )
        earlier = (held_cloud for held_cloud in self.held if held_cloud.source.order < first.source.order)
        return any(
            replace(cloud, vectors=held_cloud.vectors + cloud.vectors).is_data for held_cloud in earlier
        )

    def _fit_cloud(self, source: Candidate) -> list[Subspace]:
        if source.values.shape != self.points.shape or not (np.abs(source.values) < 1e100).all():
            return []
        centre, centred = source.values.mean(axis=0), self.points - self.fit.offset
        vectors = np.linalg.lstsq(centred, source.values - centre)[0]
        image = centred @ vectors
        is_affine = np.abs(source.values - centre - image).max() < 1e-3 * np.abs(image).max()
        return [Subspace(source, vectors, centre)] if is_affine else []

    def _list_plotted(self, panel: PlotAxes) -> list[Subspace]:
        clouds = []
        for rows in (rows for rows in plot_data.get_point_sets(panel, 3) if len(rows) >= MIN_CLOUD_SIZE):
            # A plot may thin a cloud out, sort it, or join it to another.
            counts = ((x, np.isin(x.source.values, rows).all(axis=1).sum()) for x in self.held)
            sampled = (cloud for cloud, count in counts if count >= MIN_CLOUD_SIZE)
            clouds += self._fit_cloud(plot_data.to_candidate(panel, rows)) or list(sampled)
        return [replace(cloud, panel=panel) for cloud in clouds]

    def _read_drawing(self, panel: PlotAxes) -> list[Subspace]:
        """Return the span of the lines, arrows and surfaces in `panel`. Its source has their vertices."""
        clouds = [cloud.source.values for cloud in self.plotted if cloud.panel is panel]
        marks = [x for x in panel.series if x.kind in DRAWING_KINDS and x.rows.shape[1] % 3 == 0]
        marks = [x for x in marks if not any(np.isin(x.rows[:MIN_CLOUD_SIZE], rows).all() for rows in clouds)]
        lines = plot_data.get_directions(panel._replace(series=marks), 3)
        lines = lines[np.abs(lines).max(axis=1, initial=0) < 1 - 1e-9]  # Omits the coordinate axes.
        # Beside a plane, a line may be its normal, or join a point to it.
        inside = lines[np.abs(lines @ self.fit.axes[2]) < FLAT_RTOL]
        lines = inside if len(inside) and orth(inside.T, FLAT_RTOL).shape[1] == 2 else lines
        spans = [orth((x.rows - x.rows.mean(axis=0)).T, FLAT_RTOL).T for x in marks if x.kind != "arrows"]
        if not len(vectors := np.vstack([span for span in spans if len(span) == 2] or [lines])):
            return []
        vertices = np.vstack([series.rows.reshape(-1, 3) for series in marks])
        return [Subspace(plot_data.to_candidate(panel, vertices), vectors, panel=panel)]
