"""The power method, best subspaces and cross-validation, against results found another way."""

from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.io import loadmat
from sklearn.decomposition import PCA

from reference import cross_validation as cv
from reference.subspaces import decompose_points, run_power_method
from tests.support.course_data import COURSE, needs_course_data
from tests.support.grading import ROOT

PENALTIES = [0, 0.5, 1, 2, 4, 8, 16]
FILTERS = {"svd": cv.make_truncated_filter(range(1, 10)), "ridge": cv.make_ridge_filter(PENALTIES)}


def load_points(directory):
    return np.loadtxt(directory / "sdata.csv", delimiter=",")


def load_faces(directory):
    content = loadmat(directory / "face_emotion_data.mat")
    return content["X"], content["y"].ravel().astype(float)


def run_face_trials(directory, method):
    return cv.run_trials(*load_faces(directory), cv.make_consecutive_folds(128, 8), FILTERS[method])


@pytest.mark.parametrize("sign", [1, -1])
def test_a_rank_one_matrix_needs_one_iteration(sign):
    vector = np.array([3.0, 1, -2, 1, 4])
    result = run_power_method(sign * np.outer(vector, vector), np.ones(5) / np.sqrt(5))
    assert result.iterations == 1
    assert_allclose(abs(result.vector @ vector), np.linalg.norm(vector))


def test_an_orthogonal_start_never_converges():
    vector = np.array([0.1, 0.2, -0.3])
    assert run_power_method(np.outer(vector, vector), np.ones(3)).iterations is None


def test_the_iterations_follow_the_ratio_of_singular_values():
    # The tangent of the angle to the first axis starts at 1, and each step multiplies it by 0.81.
    assert run_power_method(np.diag([1, 0.9]), np.ones(2)).iterations == np.ceil(np.log(0.01) / np.log(0.81))


@pytest.mark.parametrize("rank", [1, 2])
def test_subspaces_agree_with_principal_components(rank):
    data = load_points(ROOT / "assignments/svd/data")
    fit, other = decompose_points(data), PCA(rank).fit(data)
    rebuilt = other.inverse_transform(other.transform(data))
    assert_allclose(fit.approximate_points(rank), rebuilt, atol=1e-9)
    assert_allclose(abs(fit.weights[:, :rank]), abs(other.transform(data)), atol=1e-9)
    assert_allclose(fit.compute_squared_error(rank), np.sum((data - rebuilt) ** 2))


def fit_without_svd(method, x, y):
    if method == "ridge":
        return [np.linalg.solve(x.T @ x + penalty * np.eye(9), x.T @ y) for penalty in PENALTIES]
    axes = np.linalg.eigh(x.T @ x)[1][:, ::-1]
    return [axes[:, :r] @ np.linalg.lstsq(x @ axes[:, :r], y, rcond=None)[0] for r in range(1, 10)]


@pytest.mark.parametrize("method", FILTERS)
@pytest.mark.parametrize(
    "directory", [ROOT / "assignments/svd/data", pytest.param(COURSE, marks=needs_course_data)]
)
def test_each_convention_agrees_with_plain_loops(directory, method):
    (x, y), fold = load_faces(directory), np.arange(128) // 16
    orders = {
        "first-best": lambda row: (row["mistakes"], row["index"]),
        "last-best": lambda row: (row["mistakes"], -row["index"]),
        "least-squared-error": lambda row: row["squared"],
        "ties-by-squared-error": lambda row: (row["mistakes"], row["squared"]),
    }
    tables = []
    for validation, test in permutations(range(8), 2):
        train = (fold != validation) & (fold != test)
        tables.append([])
        for index, w in enumerate(fit_without_svd(method, x[train], y[train])):
            missed, squared = np.sign(x @ w) != y, (x @ w - y) ** 2
            row = {"mistakes": missed[fold == validation].sum(), "squared": squared[fold == validation].sum()}
            tables[-1].append(row | {"index": index, "rate": missed[fold == test].mean()})
    result = run_face_trials(directory, method)
    assert {
        name: list(result.get_test_rates(choice)) for name, choice in result.choose_parameters().items()
    } == {name: [min(table, key=order)["rate"] for table in tables] for name, order in orders.items()}


@needs_course_data
def test_the_subspaces_of_the_course_data():
    fit, uncentred = decompose_points(load_points(COURSE)), decompose_points(load_points(COURSE), np.zeros(3))
    errors = [fit.compute_squared_error(rank) for rank in (1, 2)]
    assert_allclose(fit.offset, [3.175856, 4.243195, 1.256108], atol=5e-7)
    assert_allclose(fit.axes[0] * np.sign(fit.axes[0, 0]), [0.873260, 0.433709, -0.222068], atol=5e-7)
    assert_allclose(fit.singular_values, [162.804702, 21.765669, 12.367117], atol=5e-7)
    assert_allclose(errors, [626.689920, 152.945576], atol=5e-7)
    assert_allclose(np.sqrt(errors), [25.034, 12.367], atol=5e-4)
    assert_allclose(
        [uncentred.compute_squared_error(rank) for rank in (1, 2)], [6309.457, 350.633], atol=5e-4
    )


@needs_course_data
@pytest.mark.parametrize(
    ("method", "published", "conventions", "mistakes", "extremes"),
    [
        ("svd", 0.1116, [0.111607, 0.051339, 0.054688, 0.055804], [0.043527, 0.034598], [0.0446, 0.1217]),
        ("ridge", 0.0480, [0.047991, 0.055804, 0.045759, 0.049107], [0.043527, 0.033482], [0.0391, 0.0647]),
    ],
)
def test_the_error_rates_of_the_course_data(method, published, conventions, mistakes, extremes):
    result = run_face_trials(COURSE, method)
    rates = {
        name: result.get_test_rates(choice).mean() for name, choice in result.choose_parameters().items()
    }
    assert round(rates["first-best"], 4) == published
    assert_allclose(list(rates.values()), conventions, atol=6e-7)
    assert_allclose(
        [result.test_rates.mean(axis=0).min(), result.validation_rates.min(axis=1).mean()],
        mistakes,
        atol=6e-7,
    )
    assert_allclose(result.compute_tie_range(), extremes, atol=5e-5)
    assert np.count_nonzero(result.is_best.sum(axis=1) > 1) == 52
