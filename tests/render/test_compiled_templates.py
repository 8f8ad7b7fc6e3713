"""Compiled templates that are kept between ticks."""

import shutil
import tempfile

import jinja2
import pytest

from pbm.render.pages import environment


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    (tmp_path / "hello.txt").write_text("Hello, {{ who }}")
    return folder


def in_a_new_tick(folder):
    return environment.__wrapped__((folder,)).get_template("hello.txt").render(who="Ada")


def test_a_template_is_compiled_once_and_again_when_it_changes(tmp_path, temporary, monkeypatch):
    in_a_new_tick(tmp_path)
    with monkeypatch.context() as patched:
        patched.setattr(jinja2.Environment, "compile", pytest.fail)
        assert in_a_new_tick(tmp_path) == "Hello, Ada"
    (tmp_path / "hello.txt").write_text("Ciao, {{ who }}")
    assert in_a_new_tick(tmp_path) == "Ciao, Ada"


def test_a_damaged_file_or_a_lost_folder_costs_no_mail(tmp_path, temporary):
    in_a_new_tick(tmp_path)
    (kept,) = temporary.rglob("pbm-*")
    kept.write_bytes(kept.read_bytes()[:20])
    assert in_a_new_tick(tmp_path) == "Hello, Ada"
    shutil.rmtree(temporary)
    assert in_a_new_tick(tmp_path) == "Hello, Ada"
