"""Build homework PDFs with pdflatex, read them in the sandbox, and compare with what was written.

    python benchmarks/written_answers.py [DIRECTORY]

DIRECTORY keeps the PDFs between runs. The templates are in written_answers.yaml. On Debian they need
texlive-latex-extra, texlive-fonts-extra, texlive-science, texlive-plain-generic, tex-gyre and lmodern;
a missing font is left out.
"""

import hashlib
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import yaml

from autograder.sandbox import Sandbox
from autograder.written import extract_document, find_answers
from tests.support.written_answers import SHAPES, SPECS

VALUES, VECTORS = np.linalg.eigh([[4, -1, 2], [-1, 5, -1], [2, -1, 3]])
VALUES, VECTORS = VALUES[::-1], VECTORS.T[::-1]
STORE = {"store.bayes_1h": 44, "store.map_1h": 43, "store.bayes_2h": 88, "store.map_2h": 86}


@dataclass
class GeneratedDocument:
    """One student's document. `expected_values` is None for an item that must go to a TA."""

    rng: random.Random
    style: dict
    expected_values: dict = field(default_factory=dict)

    def fill_template(self, key, **values):
        """One of the style's templates, with each `<name>` filled in."""
        text = self.rng.choice(self.style[key])
        for name, value in values.items():
            text = text.replace(f"<{name}>", str(value))
        return text

    def make_scalar_box(self, item, labels, numerator, denominator):
        """A boxed fraction. One in four is wrong; one in eight is spoiled, and must not be decided."""
        right = numerator / denominator
        numerator += self.rng.choice([0, 0, 0, self.rng.choice([-1, 1, 3])])
        exact, short = (
            numerator / denominator,
            f"{numerator / denominator:.{self.rng.choice([1, 2, 3]) if denominator == 5 else 2}f}",
        )
        forms = self.fill_template("number", top=numerator, bottom=denominator, short=short)
        self.expected_values[item] = np.array(
            exact if str(numerator) in forms.replace(short, "") else float(short)
        )
        label = self.fill_template(labels)
        if self.rng.random() < 1 / 8:
            self.expected_values[item] = None
            return self.fill_template(
                "spoiled", label=label, right=f"{right:.2f}", wrong=f"{right + 1.1:.2f}"
            )
        if label.startswith(r"\hat{Y}"):
            forms = forms.split("=")[0].split(r"\approx")[0] + "X"
        return self.fill_template("box", label=label, value=forms)

    def make_eigenpair_boxes(self):
        digits, order = self.rng.choice([2, 3, 4]), self.rng.choice([1, 1, -1])
        values = VALUES[::order] + self.rng.choice([0, 0, 0, 0.25])
        vectors = VECTORS[::order] * [[self.rng.choice([1, -1])] for _ in range(3)]
        vectors[1, 1] *= self.rng.choice([1, 1, 1, -1])
        self.expected_values["q2.eigenvalues"], self.expected_values["q2.eigenvectors"] = (
            values.round(digits),
            vectors.round(digits),
        )
        cells = {f"l{k + 1}": f"{values[k]:.{digits}f}" for k in range(3)}
        column = self.fill_template("vector")
        for k in range(3):
            cells[f"v{k + 1}"] = column
            for i, name in enumerate("xyz"):
                cells[f"{name}{k + 1}"] = f"{vectors[k, i]:.{digits}f}"
                cells[f"v{k + 1}"] = cells[f"v{k + 1}"].replace(f"<{name}>", cells[f"{name}{k + 1}"])
        last = self.rng.choice([3, 3, 3, 2]) if order == 1 else 1
        mse = self.fill_template("mse", k=last, value=cells[f"l{last}"])
        self.expected_values["q2.mse"] = values.round(digits)[last - 1]
        return self.fill_template("eigenpairs", **cells, e=self.fill_template("vector name")), mse

    def make_body(self, problem, parts):
        heading = self.fill_template("parts")
        opening, part_template, closing = heading.split("|")
        body = "\n".join(
            part_template.replace("<a>", "abcde"[k]).replace("<A>", "ABCDE"[k]).replace("<n>", str(k + 1))
            + " "
            + text
            for k, text in enumerate(parts)
        )
        return (self.fill_template("title") + opening + body + closing).replace("<p>", str(problem))


def write_estimation(document):
    weight, mmse = (
        document.make_scalar_box("q1.weight", "weight", 2, 5),
        document.make_scalar_box("q1.mmse", "mmse", 16, 5),
    )
    return document.make_body(
        1,
        [
            document.fill_template("q1 a") + weight,
            document.fill_template("q1 b") + mmse,
            document.fill_template("q1 c"),
            document.fill_template("q1 d"),
        ],
    )


def write_eigenanalysis(document):
    pairs, mse = document.make_eigenpair_boxes()
    return document.make_body(
        2,
        [document.fill_template("q2 a") + pairs, *map(document.fill_template, ("q2 b", "q2 c", "q2 d")), mse],
    )


def write_store(document):
    parts = []
    for item, numerator in STORE.items():
        kind = "MAP" if "map" in item else "Bayesian"
        introduction = document.fill_template("store " + item[-2:], kind=kind)
        parts.append(introduction + document.make_scalar_box(item, "store " + kind, numerator, 3))
    return document.fill_template("store before") + document.make_body(2, parts)


def generate_documents(style, seed):
    rng = random.Random(seed)
    for font in style["fonts"]:
        package = font.rstrip("}").rpartition("{")[2].rpartition(",")[2]
        if font and subprocess.run(["kpsewhich", package + ".sty"], capture_output=True).returncode:
            print(f"left out: {package} is not installed")
            continue
        for name, write in [
            ("q1", write_estimation),
            ("q2", write_eigenanalysis),
            ("report", write_store),
        ] * 2:
            document = GeneratedDocument(rng, style)
            body = write(document)
            yield (
                name,
                document.fill_template("preamble", font=font) + rf"\begin{{document}}{body}\end{{document}}",
                document.expected_values,
            )


def compile_pdf(source, directory):
    path = directory / (hashlib.sha256(source.encode()).hexdigest()[:10] + ".tex")
    if not path.with_suffix(".pdf").exists():
        path.write_text(source)
        command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", path.name]
        subprocess.run(command, cwd=directory, capture_output=True, check=True)
    return path.with_suffix(".pdf")


def classify_answer(answer, expected):
    if not (answer.is_certain or answer.is_likely):
        return "held back rightly" if expected is None else "left to a TA"
    same = expected is not None and np.allclose(answer.values, expected, rtol=0, atol=1e-9)
    return "wrongly decided" if not same else "decided" if answer.is_certain else "decided only if right"


def measure_batch(sandbox, style, seed, directory):
    counts, read_seconds, find_seconds, sizes = Counter(), [], [], []

    def run_entry(*arguments):
        result = sandbox.run(*arguments)
        sizes.append(len(result.records))
        return result

    for name, source, expected_values in generate_documents(style, seed):
        path = compile_pdf(source, directory)
        start = time.perf_counter()
        document = extract_document(run_entry, path.read_bytes())
        middle = time.perf_counter()
        answers = find_answers(SPECS, SHAPES, {name: (path.name, document)}, None)
        find_seconds.append(time.perf_counter() - middle)
        read_seconds.append(middle - start)
        for item, expected in expected_values.items():
            result = classify_answer(answers[item], expected)
            counts[result] += 1
            if result in ("left to a TA", "wrongly decided"):
                print(f"  {path.name} {item}: {result}. {answers[item].review_reason or answers[item].text}")
    decided, answer_count = counts["decided"], sum(counts.values()) - counts["held back rightly"]
    decided_fraction = decided / answer_count
    print(f"{len(read_seconds)} PDFs: {decided} of {answer_count} answers decided ({decided_fraction:.1%})")
    print(f"{counts['decided only if right']} more are read, but decided only if they are right")
    print(f"{counts['wrongly decided']} decided wrongly, {counts['held back rightly']} spoiled and held back")
    inside, outside, stored = map(statistics.median, (read_seconds, find_seconds, sizes))
    print(f"Median a PDF: sandbox {inside * 1000:.0f} ms, finding {outside * 1000:.1f} ms, {stored:.0f} B")


def main():
    styles = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    with tempfile.TemporaryDirectory() as scratch, Sandbox() as sandbox:
        directory = Path(sys.argv[1] if len(sys.argv) > 1 else scratch)
        directory.mkdir(exist_ok=True)
        for seed, (batch, style) in enumerate(styles.items()):
            print(f"== {batch}")
            measure_batch(sandbox, style, seed, directory)


if __name__ == "__main__":
    main()
