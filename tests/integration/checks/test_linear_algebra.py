import pytest

EIGH = "values, V = np.linalg.eigh(np.cov(P.T))\n"
SVD = "rows = np.linalg.svd(P - P.mean(axis=0))[2]\n"
UNCENTRED = "rows = np.linalg.svd(P)[2]\n"
TURN = "np.array([[0.6, -0.8], [0.8, 0.6]])"


@pytest.mark.parametrize(
    ("item", "code", "expected"),
    [
        ("axis", EIGH + "a = V[:, 2]", "passed"),
        ("axis", EIGH + "print((-V[:, 2:]).round(3))", "passed"),
        ("axis", EIGH + "axis = V[2]", "failed"),
        ("axis", EIGH + "a = (3 * V)[:, 2]", "pending"),
        ("along", EIGH + "a = (-3 * V)[:, 2]", "passed"),
        ("eigenvalues", "print(np.linalg.eig(np.cov(P.T))[0])", "passed"),
        ("eigenvalues", "print('eigenvalues:', np.linalg.eigvalsh(P.T @ P))", "failed"),
        ("eigenvalues", "print(np.linalg.eigvalsh(P.T @ P))", "pending"),
        ("eigenvectors", EIGH, "passed"),
        ("eigenvectors", SVD + "print(rows.round(3) * [[1], [-1], [1]])", "passed"),
        ("eigenvectors", UNCENTRED + "print('eigenvectors:', rows)", "failed"),
        ("eigenvectors", UNCENTRED, "pending"),
        ("repeated", SVD, "passed"),
        ("repeated", UNCENTRED, "pending"),
        ("plane", SVD + "B = rows[:2]", "passed"),
        ("plane", EIGH + "B = V @ [[0, 0], [1, 2], [3, -1]]", "passed"),
        ("plane", EIGH + "basis = V[:, :2]", "failed"),
        ("plane", EIGH + "basis = V[:, [2, 2]]", "failed"),
        ("plane", EIGH + "B = V[:, :2]", "pending"),
        ("frame", EIGH + f"frame = V @ np.vstack([[0, 0], {TURN}])", "passed"),
        ("frame", EIGH + "frame = V @ [[0, 0], [1, 2], [3, -1]]", "failed"),
        ("parabola", "print(np.polyfit(x, y, 2))", "passed"),
        ("parabola", "w = np.linalg.pinv(np.vander(x, 3, True)) @ y", "passed"),
        ("parabola", "coefficients = np.polyfit(y, x, 2)", "failed"),
        ("parabola", "c = np.polyfit(y, x, 2)", "pending"),
        ("ascending", "w = np.polyfit(x, y, 2)[::-1]", "passed"),
        ("ascending", "w = np.polyfit(x, y, 2)", "failed"),
        ("covariance", "print(np.cov(P.T))", "passed"),
        ("covariance", "K = np.cov(P.T, bias=True)", "passed"),
        ("covariance", "covariance = P.T @ P / 8", "failed"),
        ("covariance", "K = np.corrcoef(P.T)", "pending"),
    ],
)
def test_verdicts(verdict, item, code, expected):
    assert verdict(item, code) == expected
