"""Figures that were stored and drawn later, compared with those of a plain run."""

import io
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from autograder.execution.figures import draw_figure, draw_figures
from autograder.guest.figure_format import LIMIT_REACHED, MAX_FIGURES, NOT_DRAWABLE, PNG_PREFIX, STORED_PREFIX
from tests.support.recording import record_program

IMPORTS = "import numpy as np\nimport matplotlib.pyplot as plt\nx = np.linspace(1, 9, 30)\n"
# Each program saves one figure. They run in this order, in one process.
FIGURES = {
    "linear": "plt.figure(); plt.plot(x, x**3); plt.grid(); plt.title(r'$\\alpha^3$'); save()",
    "log view": "plt.yscale('log'); save()",
    "redrawn": "plt.xscale('log'); plt.gcf().canvas.draw(); save()",
    "numeric ticks": "plt.figure(); plt.bar([0, 1], [2, 3]); plt.xticks([0, 1], [0.1, 10]); save()",
    "categories": "plt.figure(); plt.bar(['b', 'a'], [2, 3]); plt.errorbar(['a', 'c'], [1, 2], 0.5); save()",
    "surface": "g = np.meshgrid(x, x); plt.figure().add_subplot(projection='3d').plot_surface(*g, g[0]);"
    "plt.gca().quiver(0, 0, 0, 5, 5, 5); plt.tight_layout(); save()",
    "3-D": "ax = plt.figure().add_subplot(projection='3d'); ax.scatter(x, x**2, np.sin(x)); save()",
    "rotated view": "ax.view_init(10, 80); save()",
    "image": "plt.figure(); plt.imshow(np.outer(x, x)); save()",
    "other image": "plt.figure(); plt.imshow(np.sin(np.outer(x, x))); save()",
    "color bar": "plt.figure(); plt.contourf(np.outer(x, x)); plt.colorbar(); plt.tight_layout(); save()",
    "outside legend": "plt.figure(); plt.plot(x, label='a long label');"
    "plt.legend(loc='upper left', bbox_to_anchor=(1.05, 1)); save(bbox_inches='tight', dpi=120)",
    "title after layout": "fig, (a, b) = plt.subplots(1, 2, sharey=True); a.loglog(x, x); b.twinx().plot(x);"
    "fig.tight_layout(); fig.suptitle('Both'); fig.subplots_adjust(top=0.8); save()",
    "constrained": "fig, axes = plt.subplots(2, layout='constrained'); axes[0].hist(x); save()",
    "lambda": "plt.figure(); plt.plot(x); plt.gca().yaxis.set_major_formatter(lambda y, _: f'{y}!'); save()",
    "large image": "plt.figure(); plt.imshow(np.sin(np.arange(640000.0)).reshape(800, 800)); save()",
    "heatmap": "import seaborn as sns; plt.figure(); sns.heatmap(np.outer(x, x)[:3, :3], annot=True); save()",
    "pandas": "import pandas as pd; pd.DataFrame({'a': x[:3]}).plot.bar(); save()",
    "theme": "sns.set_theme(); plt.figure(); sns.lineplot(x=x, y=x); plt.plot(x, -x, 'r'); save()",
}
DRAWN_AT_ONCE = {"lambda", "large image"}
PROGRAM = (
    IMPORTS
    + "import itertools\ncounter = itertools.count()\n"
    + "def save(**options):\n    plt.savefig(f'{next(counter)}.png', **options)\n"
    + "\n".join(FIGURES.values())
    + "\nplt.show()\n"
)


def read_pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))


def record_figures(grader, source, pictures="screen"):
    return record_program(grader, {"main.py": IMPORTS + source}, pictures=pictures)


def draw_all(grader, contents):
    stored = [content for content in contents if content.startswith(STORED_PREFIX)]
    images = dict(zip(stored, draw_figures(grader.worker.sandbox.run, stored), strict=True))
    return [images.get(content, content) for content in contents]


@pytest.fixture(scope="module")
def stored_figures(grader):
    run = record_program(grader, {"main.py": PROGRAM}, pictures="screen")
    assert not run.problems
    return run.pictures


@pytest.fixture(scope="module")
def drawn_figures(grader, stored_figures):
    return draw_all(grader, stored_figures)


@pytest.fixture(scope="module")
def plain_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("plain")
    environment = os.environ | {"MPLBACKEND": "Agg", "MATPLOTLIBRC": os.devnull}
    subprocess.run([sys.executable, "-c", PROGRAM], cwd=directory, env=environment, check=True)
    return directory


def test_the_figure_count_equals_a_plain_runs(stored_figures, plain_directory):
    assert len(stored_figures) == len(list(plain_directory.glob("*.png"))) == len(FIGURES)


@pytest.mark.parametrize("name", FIGURES)
def test_the_pixels_equal_a_plain_runs(name, drawn_figures, plain_directory):
    index = list(FIGURES).index(name)
    expected = read_pixels((plain_directory / f"{index}.png").read_bytes())
    assert np.array_equal(read_pixels(drawn_figures[index]), expected)


def test_only_a_figure_that_cannot_be_stored_is_drawn_at_once(stored_figures):
    contents = dict(zip(FIGURES, stored_figures, strict=True))
    assert {name for name, content in contents.items() if content.startswith(PNG_PREFIX)} == DRAWN_AT_ONCE


def test_equal_runs_store_equal_bytes(grader):
    source = "fig, axes = plt.subplots(2, sharex=True); axes[0].plot(x, label='a'); axes[0].legend()"
    first = record_figures(grader, source).pictures
    assert first == record_figures(grader, "padding = [object() for _ in range(9999)]\n" + source).pictures


@pytest.mark.parametrize("ending", ["plt.show()", "plt.savefig('a.png')"])
def test_an_outside_legend_is_not_cut_off(grader, ending):
    source = "plt.plot(x, label='a long label'); plt.legend(loc='upper left', bbox_to_anchor=(1.1, 1)); "
    [image] = draw_all(grader, record_figures(grader, source + ending).pictures)
    pixels = read_pixels(image)
    assert pixels.shape[1] > 700
    assert (pixels[:, -1] == 255).all()


def test_latex_text_is_drawn_without_latex(grader):
    source = "plt.rc('text', usetex=True); plt.plot(x); plt.title('$x$'); plt.tight_layout(); plt.show()"
    [figure] = record_figures(grader, source).pictures
    assert draw_figure(grader.worker.sandbox, figure).startswith(PNG_PREFIX)


def test_latex_commands_do_not_stop_a_program_whose_images_are_real(grader):
    source = r"plt.rc('text', usetex=True); plt.title(r'$\own$'); plt.tight_layout(); plt.savefig('a.png')"
    run = record_figures(grader, source, "files_only")
    assert not run.problems
    assert run.files["a.png"].startswith(PNG_PREFIX)


def test_a_figure_that_cannot_be_drawn_does_not_affect_the_next(grader):
    run = record_figures(grader, "plt.plot(x); plt.title(r'$\\nonsense$'); plt.show(); plt.plot(x)")
    broken, corrupt, valid = draw_all(grader, [run.pictures[0], STORED_PREFIX + b"?", run.pictures[1]])
    assert broken == corrupt == NOT_DRAWABLE
    assert valid.startswith(PNG_PREFIX)


def test_figures_past_the_limit_are_announced(grader):
    source = f"line, = plt.plot(x)\nfor i in range({MAX_FIGURES + 5}): line.set_lw(i); plt.savefig('a.png')"
    assert record_figures(grader, source).pictures[MAX_FIGURES:] == [LIMIT_REACHED]


@pytest.mark.parametrize("pictures", ["none", "screen"])
def test_a_saved_image_is_real_if_the_program_reads_it(grader, pictures, plain_directory):
    source = FIGURES["linear"].replace("save()", "plt.savefig('a.png')")
    run = record_figures(grader, f"{source}\nprint(int(plt.imread('a.png').sum(dtype=float)))", pictures)
    expected = read_pixels((plain_directory / "0.png").read_bytes()).sum() / 255
    assert int(run.lines[-1].text) == pytest.approx(expected, abs=2)
    assert len(run.pictures) == (pictures == "screen")


def test_a_placeholder_that_is_read_makes_the_run_incomplete(grader):
    source = "import time\nplt.plot(x); plt.savefig('a.png'); time.sleep(0.05)\n"
    assert not record_figures(grader, source).incomplete
    run = record_figures(grader, source + "open('a.png', 'r' + 'b').read()")
    if run.programs[0].read_paths is None:
        pytest.skip("The file system keeps no access times.")
    assert run.incomplete


@pytest.mark.parametrize(("pictures", "figure_count"), [("files_only", 0), ("as_saved", 1)])
def test_the_rubric_gets_the_saved_image(grader, pictures, figure_count):
    run = record_figures(grader, "plt.plot(x); plt.savefig('a.png', dpi=50); plt.show()", pictures)
    assert Image.open(io.BytesIO(run.files["a.png"])).size == (320, 240)
    assert len(run.pictures) == figure_count
