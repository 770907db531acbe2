"""The engine holds no term or constant of any assignment."""

import re

import yaml

from tests.support.grading import ROOT

RUBRICS = [ROOT / "rubric.yaml", *ROOT.glob("assignments/*/rubric.yaml")]
ENGINE_MISTAKES = {"pasted", "own-machine-path"}
TERMS = (
    r"regression|ridge|l?mmse|karhunen|gaussian|woodbury|posterior|poisson|gamma|bayes\w*|customers?|emotion"
    r"|frobenius|cross.validation|power.method|coeff\.txt|gp|sdata"
)
CONSTANTS = (
    r"6\.714|3\.856|1\.428|0\.1116|0\.0479|626\.6|152\.9|14\.6[67]|14\.33|29\.33|28\.6[67]|4[34] ?/ ?3"
)


def collect_names(rubric):
    content = yaml.safe_load(rubric.read_text())
    names = {item["id"] for item in content["items"] if "." in item["id"]}
    names |= {path.rpartition("/")[2] for path in content.get("data", [])}
    return names | {name for key in ("mistakes", "readings") for name in content.get(key, {}) if "-" in name}


def test_no_file_of_the_engine_names_an_assignment():
    names = {name for rubric in RUBRICS for name in collect_names(rubric)} - ENGINE_MISTAKES
    pattern = re.compile(
        rf"(?<![a-z\d])(?:(?:{TERMS}|{'|'.join(map(re.escape, names))})(?![a-z])|{CONSTANTS})", re.I
    )
    files = [path for path in (ROOT / "autograder").rglob("*") if path.is_file() and path.suffix != ".pyc"]
    # This module lists the names that SciPy and scikit-learn have removed.
    files = [path for path in files if path.name != "error_causes.py"]
    found = {
        f"{path.relative_to(ROOT)}: {match}" for path in files for match in pattern.findall(path.read_text())
    }
    assert len(files) > 100
    assert found == set()
