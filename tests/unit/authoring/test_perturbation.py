import numpy as np
import pytest

from autograder.rubric.perturbation import perturb_data

RNG = np.random.default_rng(0)


def perturb_array(array, seed=1):
    return perturb_data({"x": array}, np.random.default_rng(seed)).get("x", array)


@pytest.mark.parametrize("seed", range(20))
def test_measurements_change_and_keep_range_signs_order_and_ties(seed):
    rng = np.random.default_rng(seed)
    columns = [rng.normal(size=40).round(1), rng.uniform(1990, 2020, 40), -rng.exponential(size=40)]
    table = np.column_stack(columns)
    for old, new in zip(table.T, perturb_array(table, seed).T, strict=True):
        assert abs(new.std() / old.std() - 1) > 0.005
        assert old.min() <= new.min() <= new.max() <= old.max()
        assert (np.sign(new) == np.sign(old)).all()
        assert (np.sign(np.subtract.outer(new, new)) == np.sign(np.subtract.outer(old, old))).all()


def test_categories_constants_and_grids_are_unchanged():
    fixed = [RNG.choice([1, 2, 5], 60), RNG.choice([-1, 1], 60), np.ones(60), np.linspace(0, 1, 60).round(4)]
    table = np.column_stack([*fixed, RNG.integers(800, 4000, 60)])
    perturbed = perturb_array(table)
    assert (perturbed[:, :4] == table[:, :4]).all()
    assert (perturbed[:, 4] != table[:, 4]).any()
    assert (perturbed[:, 4] % 1 == 0).all()


def test_code_for_missing_values_is_unchanged():
    column = np.array([3.5, -999, 1.25, 8.0, -999, 4.5])
    perturbed = perturb_array(column)
    assert list(perturbed == -999) == list(column == -999)
    assert 4.5 < perturbed[3] < 8


def test_matrix_structure_is_kept():
    factor = RNG.normal(size=(6, 2))
    gram = perturb_array(factor @ factor.T)
    assert not np.allclose(gram, factor @ factor.T)
    assert (gram == gram.T).all()
    assert np.linalg.matrix_rank(gram) == 2
    assert np.linalg.matrix_rank(perturb_array(factor @ RNG.normal(size=(2, 4)))) == 2
    assert perturb_data({"p.csv": RNG.dirichlet(np.ones(3), 8)}, RNG) == {}


def test_text_cells_missing_values_and_other_files_are_kept():
    table = np.array([["a", 1.5], ["b", np.nan], ["c", 2.25], ["d", 9.0]], dtype=object)
    variables = {"X": RNG.normal(size=(9, 2)), "n": np.array([[9]])}
    perturbed = perturb_data({"t.csv": table, "m.mat": variables, "notes.md": b"text"}, RNG)
    assert perturbed.keys() == {"t.csv", "m.mat"}
    assert list(perturbed["t.csv"][:, 0]) == ["a", "b", "c", "d"]
    assert np.isnan(perturbed["t.csv"][1, 1])
    assert perturbed["t.csv"][3, 1] < 9
    assert perturbed["m.mat"]["n"] == 9
