"""The package versions that the Gradescope container installs."""

import importlib.metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.platforms.gradescope.upload import resolve_dependencies


def test_every_dependency_has_a_pin_for_gradescopes_python():
    """autograder/platforms/gradescope/pins.txt says how to renew the pins."""

    def parse_applicable(lines):
        found = map(Requirement, lines)
        environment = {"sys_platform": "linux", "extra": "course"}
        return {canonicalize_name(r.name): r for r in found if not r.marker or r.marker.evaluate(environment)}

    pins = parse_applicable(resolve_dependencies([])[1])
    for name, needed in parse_applicable(importlib.metadata.requires("numgrade")).items():
        (pin,) = pins[name].specifier
        assert pin.operator == "==" and pin.version in needed.specifier, name


def test_rubric_packages_are_pinned_unless_a_version_is_stated():
    packages = ["Pandas<2.2", "scikit_learn", "mpmath", "not-installed-here"]
    requirements, pins = resolve_dependencies(packages)
    assert requirements == packages
    assert not [pin for pin in pins if pin.startswith(("pandas", "not-installed"))]
    assert [pin for pin in pins if pin.startswith("scikit-learn==")]
    assert f"mpmath=={importlib.metadata.version('mpmath')}" in pins
