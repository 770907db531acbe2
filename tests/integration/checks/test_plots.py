"""The `plot` and `plot_labels` checks, on the assignment of docs/author/plots.md with a few more items."""

import pytest

from tests.support.doc_examples import read_doc_examples
from tests.support.grading import Grader, write_files

EXTRA_CHECKS = {
    "flat": "{kind: plot, shows: scatter, answer: flat, labels: [cloud]}",
    "heading": "{kind: plot, shows: arrows, answer: heading}",
    "heatmap": "{kind: plot, shows: heatmap, answer: cost, labels: [cost]}",
    "photo": "{kind: plot, shows: image, answer: photo, labels: [photo]}",
    "rays": "{kind: plot, shows: line, answer: ray}",
    "titled": "{kind: plot_labels, require: [title], count: 2}",
}
EXTRA_KEY = """
def flat(inputs):
    return cloud(inputs)[:, :2]

def heading(inputs):
    return centre(inputs)[:2]

def photo(inputs):
    return np.sin(np.arange(120 * 90 * 3).reshape(120, 90, 3) * cloud(inputs)[0, 0]) ** 2

@step("ray", over="slope")
def make_ray(cloud, slope):
    return cloud[:, :1] * [1, slope]
"""
PREAMBLE = """\
import matplotlib.pyplot as plt
import numpy as np

P = np.loadtxt("cloud.csv", delimiter=",")
x, y, z = P.T
"""
SPACE = "ax = plt.figure().add_subplot(projection='3d')\na = np.linalg.eigh(np.cov(P.T))[1][:, 2]\n"
CURVE = "t = np.linspace(-5, 5, 41)\nf, s = np.polyval(np.polyfit(x, y, 2), t), x.std()\n"
LINE = CURVE + "plt.plot(t, f)\n"
MEAN = "m = P.mean(axis=0)\n"
GRID = "u, v = np.meshgrid(np.linspace(-4, 6, 40), np.linspace(-3, 3, 50))\n"
COST = GRID + "J = ((u[..., None] + v[..., None] * x - y) ** 2).mean(axis=2)\n"
COST_3D = COST + "ax = plt.figure().add_subplot(projection='3d', title='cost')\n"
MARGIN = (
    "u, v = np.meshgrid(*[np.linspace(-12, 12, 150)] * 2)\n"
    "d = (u - x[0]) ** 2 + (v - y[0]) ** 2 - (u - x[1]) ** 2 - (v - y[1]) ** 2\n"
)
BISECTOR = "middle, along = P[:2, :2].mean(axis=0), [y[1] - y[0], x[0] - x[1]]\n"
PHOTO = "photo = np.sin(np.arange(120 * 90 * 3).reshape(120, 90, 3) * x[0]) ** 2\n"
BOTH = "plt.scatter(x, y, label='y')\nplt.scatter(x, z, label='z')\n"
LABELS = "plt.xlabel('x')\nplt.ylabel('height')\nplt.legend()\n"
WRONG_FIT = "t = np.linspace(-5, 5, 41)\ncoef = np.polyfit(x, z, 2)\nprint('coef', coef)\n"


@pytest.fixture(scope="module")
def grade_item(tmp_path_factory):
    """A function that grades one item for a program that starts with `PREAMBLE`."""
    files = read_doc_examples("plots.md")
    files["rubric.yaml"] = "parameters: {slopes: [2, 3]}\npackages: [seaborn]\n" + files["rubric.yaml"]
    files["rubric.yaml"] += "".join(
        f"  - {{id: {name}, title: T, points: 2, check: {check}}}\n" for name, check in EXTRA_CHECKS.items()
    )
    files["key.py"] += EXTRA_KEY
    files[".numgrade/secret"] = "a secret for tests"
    with Grader(write_files(tmp_path_factory.mktemp("plots"), files) / "rubric.yaml") as grader:
        yield lambda item_id, code: grader.grade_item(item_id, {"cloud.py": PREAMBLE + code})


@pytest.mark.parametrize(
    ("item", "code", "expected"),
    [
        ("curve", LINE, "passed"),
        ("curve", CURVE + "plt.plot(t[::-1], f[::-1], 'o')\nplt.clf()", "passed"),
        ("curve", CURVE + "plt.plot(t, f + 1, label='fit')", "failed"),
        ("curve", CURVE, "failed"),
        ("curve", CURVE + "plt.plot(t, f + 1)", "pending"),
        ("curve", CURVE + "plt.plot(t, f * 1.01)", "pending"),
        ("curve", CURVE + "plt.plot(t[:25], f[:25], t, t, label='fit')", "pending"),
        ("flat", "plt.scatter(x, y)", "passed"),
        ("flat", "for point in P[::-1]:\n    plt.plot(*point[:2], 'o')", "passed"),
        ("flat", "plt.scatter(y, x)\nplt.title('The cloud')", "failed"),
        ("flat", "plt.scatter([4.213, -2.671, 0.937], y[:3])", "pending"),
        ("cloud", SPACE + "ax.scatter(x, y, z)", "passed"),
        ("cloud", SPACE + "ax.plot(x, y, z, '.')", "passed"),
        ("cloud", "plt.scatter(x, y, c=z)", "failed"),
        ("cloud", SPACE + "ax.scatter(x, z, y)", "pending"),
        ("arrow", SPACE + "ax.quiver(1, 1, 1, *-a, length=4)", "passed"),
        ("arrow", SPACE + "ax.plot(*np.outer(a, [-2, 2]))", "passed"),
        ("arrow", SPACE + "ax.scatter(x, y, z)", "failed"),
        ("arrow", SPACE + "ax.quiver(0, 0, 0, *a[::-1], label='axis')", "failed"),
        ("arrow", SPACE + "ax.quiver(0, 0, 0, *a[::-1])", "pending"),
        ("heading", MEAN + "plt.quiver(0, 0, m[0], m[1])", "passed"),
        ("heading", MEAN + "plt.arrow(1, 2, m[0], m[1], head_width=0.2)", "passed"),
        ("heading", MEAN + "plt.annotate('', m[:2], (0, 0), arrowprops={'arrowstyle': '->'})", "passed"),
        (
            "heading",
            "t = np.arange(0, 3.2, 0.001)\nplt.quiver(0 * t, 0 * t, np.cos(t), np.sin(t))",
            "pending",
        ),
        ("means", MEAN + "plt.bar(['x', 'y', 'z'], m)", "passed"),
        ("means", MEAN + "plt.barh([0, 1, 2], m)", "passed"),
        ("means", MEAN + "for k in range(3):\n    plt.bar(k, m[k])", "passed"),
        ("means", MEAN + "plt.stem(m)", "passed"),
        ("means", "plt.bar([0, 1, 2], P.max(axis=0))\nplt.ylabel('mean')", "failed"),
        ("means", "plt.bar([0, 1, 2], P.max(axis=0))", "pending"),
        ("tube", CURVE + "plt.errorbar(t, f, s, capsize=2)", "passed"),
        ("tube", CURVE + "for k in range(41):\n    plt.errorbar(t[k], f[k], s, fmt='o')", "passed"),
        ("tube", LINE + "plt.fill_between(t, f + s, f - s)", "passed"),
        ("tube", LINE + "plt.fill_between(t, f, f + s)\nplt.fill_between(t, f, f - s)", "passed"),
        ("tube", LINE + "plt.fill([*t, *t[::-1]], [*(f + s), *(f - s)[::-1]])", "passed"),
        ("tube", LINE + "plt.plot(t, f + s, '--', t, f - s, '--')", "passed"),
        ("tube", LINE + "plt.plot([t, t], [f - s, f + s])", "passed"),
        ("tube", LINE + "plt.vlines(t, f - s, f + s)", "passed"),
        ("tube", LINE + "plt.bar(t, 2 * s, bottom=f - s)", "passed"),
        ("tube", LINE + "plt.fill_between(t, f - 2 * s, f + 2 * s)", "failed"),
        ("tube", CURVE + "plt.errorbar(t, f, xerr=s)", "failed"),
        ("tube", LINE, "failed"),
        ("tube", CURVE + "plt.fill_between(t, f - s, f + s)", "pending"),
        ("tube", CURVE + "plt.errorbar(t[::10], f[::10], s)", "pending"),
        ("means", "plt.bar([0, 1, 2], [0.686125, 1.99325, 2.927875])", "pasted"),
        ("histogram", "plt.hist(P.ravel())", "passed"),
        (
            "histogram",
            "plt.hist(P.ravel(), [-9, 0, 1, 3, 9], density=True, orientation='horizontal')",
            "passed",
        ),
        ("histogram", "plt.hist(P.ravel(), 7, rwidth=0.8)", "passed"),
        ("histogram", "plt.hist(P.ravel(), 30, histtype='step')", "passed"),
        ("histogram", "plt.hist(P.ravel(), 30, histtype='stepfilled')", "passed"),
        ("histogram", "plt.stairs(*np.histogram(P, 5))", "passed"),
        (
            "histogram",
            "import seaborn\nseaborn.histplot(P.ravel(), stat='percent', element='step')",
            "passed",
        ),
        ("histogram", "n, edges = np.histogram(P)\nplt.bar(edges[:-1], n, np.diff(edges))", "pending"),
        ("histogram", "plt.hist(P.ravel(), cumulative=True)\nplt.xlabel('coordinates')", "pending"),
        ("histogram", "plt.hist(P.ravel(), 1)", "pending"),
        ("histogram", "plt.hist(x)\nplt.xlabel('coordinates')", "failed"),
        ("histogram", "plt.hist(x)", "pending"),
        ("surface", COST_3D + "ax.plot_surface(u, v, J)", "passed"),
        ("surface", COST_3D + "ax.plot_surface(u, v, J, rstride=7, cstride=7)", "passed"),
        ("surface", COST_3D + "ax.plot_wireframe(u, v, J)", "passed"),
        ("surface", COST_3D + "ax.plot_trisurf(u.ravel(), v.ravel(), J.ravel())", "passed"),
        ("surface", COST_3D + "ax.plot_surface(u, v, J / 2)", "failed"),
        ("surface", COST_3D + "ax.scatter(u, v, J)", "pending"),
        ("surface", LINE, "failed"),
        ("heatmap", COST + "plt.colorbar(plt.pcolormesh(u, v, J))", "passed"),
        ("heatmap", COST + "plt.imshow(J, extent=(-4, 6, -3, 3), origin='lower')", "passed"),
        ("heatmap", COST + "plt.imshow(J, extent=(-4, 6, -3, 3))\nplt.title('cost')", "failed"),
        ("contours", COST + "plt.clabel(plt.contour(u, v, J, np.logspace(0, 2, 12)))", "passed"),
        ("contours", COST + "plt.colorbar(plt.contourf(u, v, J))", "passed"),
        ("contours", COST + "plt.tricontour(u.ravel(), v.ravel(), J.ravel())", "passed"),
        ("contours", COST_3D + "ax.contour(u, v, J)", "passed"),
        ("contours", COST + "plt.contour(u, v, np.log(J))\nplt.title('cost')", "pending"),
        (
            "contours",
            COST + "plt.contour(u, v, J[::-1, ::-1].T.reshape(50, 40))\nplt.title('cost')",
            "failed",
        ),
        ("contours", COST + "plt.contour(v, u, J)\nplt.title('cost')", "failed"),
        ("boundary", MARGIN + "plt.contour(u, v, np.tanh(d / 50) + 1, [1])", "passed"),
        ("boundary", MARGIN + "plt.contourf(u, v, d > 0)", "passed"),
        ("boundary", BISECTOR + "plt.plot(*(middle + np.outer([-3, 3], along)).T)", "passed"),
        ("boundary", BISECTOR + "plt.plot(*(middle + np.outer([0, 0.01], along)).T)", "pending"),
        ("boundary", MARGIN + "plt.contour(u, v, d, [40])\nplt.title('boundary')", "failed"),
        ("boundary", "plt.plot([-3, 3], [1, 2], label='boundary')", "failed"),
        ("boundary", "plt.scatter(x, y)", "pending"),
        ("image", "plt.matshow(np.cov(P.T))", "passed"),
        ("image", "import seaborn\nseaborn.heatmap(np.cov(P.T), annot=True)", "passed"),
        ("image", "plt.imshow(np.cov(P.T) * 7)\nplt.title('covariance')", "pending"),
        ("image", "plt.imshow(np.corrcoef(P.T))\nplt.title('covariance')", "failed"),
        ("photo", PHOTO + "plt.imshow(photo)", "passed"),
        ("photo", PHOTO + "plt.imshow((255 * photo).round().astype('uint8'))", "passed"),
        ("photo", PHOTO + "plt.imshow(photo.swapaxes(0, 1))\nplt.title('photo')", "failed"),
        ("both", BOTH, "passed"),
        ("both", "plt.scatter(x, y)\nplt.figure()\nplt.scatter(x, z)", "partial"),
        ("both", "plt.scatter(x, y, label='z')\nplt.scatter(x, z, label='y')", "pending"),
        ("rays", "plt.plot(x, np.outer(x, [2, 3]))", "passed"),
        ("labelled", BOTH + LABELS, "passed"),
        ("labelled", BOTH + "plt.savefig('a.png')\n" + LABELS + "plt.figure()\nplt.plot(z)", "passed"),
        ("labelled", BOTH + "f = plt.gcf()\nf.supxlabel('x')\nf.supylabel('y')\nf.legend()", "passed"),
        (
            "labelled",
            "plt.sca(plt.subplots(2, sharex=True)[1][0])\n" + BOTH + LABELS + "plt.xlabel('')\n"
            "plt.gcf().axes[1].set_xlabel('x')",
            "passed",
        ),
        ("labelled", BOTH + "plt.figure()\nplt.plot(z, label='z')\n" + LABELS, "failed"),
        ("labelled", BOTH + LABELS + "plt.xlabel('time')", "pending"),
        ("labelled", "", "failed"),
        (
            "titled",
            "for k in (x, y, z):\n    plt.figure()\n    plt.plot(k)\n    plt.title('t' * (k is not y))",
            "passed",
        ),
        ("titled", "plt.plot(x)\nplt.title('x', loc='left')", "partial"),
        ("curve", WRONG_FIT + "plt.plot(t, np.polyval(coef, t))", "passed"),
    ],
)
def test_plot_outcome(grade_item, item, code, expected):
    result = grade_item(item, code)
    assert (result.mistake or result.status.replace("needs_review", "pending")) == expected, result.feedback


@pytest.mark.parametrize(
    ("item", "code", "score", "feedback"),
    [
        (
            "curve",
            WRONG_FIT + "plt.plot(t, np.polyval(coef, t) + 1, label='fit')\nplt.show()",
            0,
            "The plot differs in the series `fit` of the figure of cloud.py, line 10. The height differs",
        ),
        ("tube", LINE + "plt.fill_between(t, f - 2 * s, f + 2 * s)", 0, ". The width differs at 41 of 41"),
        ("tube", LINE + "plt.fill_between(t, 1 + f - s, 1 + f + s)", 0, ". The centre differs at 41 of 41"),
        ("flat", "plt.scatter(y, x)\nplt.title('cloud')", 0, "x and y are exchanged"),
        ("means", MEAN + "plt.bar(range(3), m * [1, 2, 1], label='mean')", 0, "The first is bar 2."),
        ("surface", COST_3D + "ax.plot_surface(v, u, J)", 0, "x and y are exchanged"),
        ("both", BOTH.replace("x, z", "x, -z"), 1, "The plot of z differs in the series `z`"),
        (
            "rays",
            "plt.plot(x, 2 * x)\nplt.plot(x, 9 * x, label='slope = 3')",
            1,
            "The plot of slope 3 differs",
        ),
        ("labelled", BOTH + "plt.xlabel('x')", 1, "has no y-axis label and no legend."),
    ],
)
def test_feedback_names_the_part_that_differs(grade_item, item, code, score, feedback):
    result = grade_item(item, code)
    assert result.score == score
    assert feedback in result.feedback
