import pytest
from _pytest.assertion import rewrite

from autograder.cli import private_names


def test_installed_libraries_have_every_private_name():
    assert private_names.find_missing_private_names() == []


def test_moved_names_are_reported(monkeypatch):
    monkeypatch.setattr(private_names, "MODULE_ATTRIBUTES", ("sys:_getframe", "sys:_moved", "_moved:name"))
    monkeypatch.setattr(private_names, "INSTANCE_ATTRIBUTES", {"builtins:int": (int, ("real", "_moved"))})
    assert private_names.find_missing_private_names() == ["sys:_moved", "_moved:name", "builtins:int._moved"]


def test_removed_function_is_reported(monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(rewrite, "rewrite_asserts")
        missing_names = private_names.find_missing_private_names()
    assert missing_names == ["_pytest.assertion.rewrite:rewrite_asserts"]


def test_renamed_instance_attribute_is_reported(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pytest.Function, "instance", property(lambda item: item._renamed_instance))
        missing_names = private_names.find_missing_private_names()
    assert missing_names == ["_instance in pytest:Function.instance.fget"]


def test_optional_library_is_checked_only_if_installed(monkeypatch):
    optional = {"json": ("json:_moved",), "absent_library": ("absent_library:_name",)}
    monkeypatch.setattr(private_names, "OPTIONAL_ATTRIBUTES", optional)
    assert private_names.find_missing_private_names() == ["json:_moved"]
