"""The course's data files, which are not in the repository."""

import pytest

from tests.support.grading import ROOT

COURSE = ROOT.parent / "shared/data"
needs_course_data = pytest.mark.skipif(
    not COURSE.is_dir(), reason="the course's data is not in ../shared/data"
)
