"""A TOML file checked against a model, with each fault worded for a GM and placed on its row."""

import re
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from pbm.club.text_files import read_text
from pbm.engine.notes import CommandError, Fault, Note, note

Model = TypeVar("Model", bound=BaseModel)

CUSTOM_ERROR = "pbm"
_TYPED_QUOTES = str.maketrans("“”„«»‘’\u00a0", '"""""\'\' ')


class TomlFile:
    def __init__(self, path: Path, label: str) -> None:
        self.label = label
        self._text = read_text(path, label)
        try:
            self.content = self._parse()
        except tomllib.TOMLDecodeError as error:
            row = re.search(r"line (\d+)", str(error))
            last = len(self._text.splitlines())
            what = note("toml_repeated" if re.search("overwrite|twice", str(error)) else "toml_syntax")
            if re.search("Unescaped|hex value", str(error)):
                what = note("toml_backslash")
            raise CommandError(Fault(file=label, row=int(row[1]) if row else last, what=what)) from None

    def validated(self, model: type[Model], content: Any = None, section: tuple[str, ...] = ()) -> Model:
        try:
            return model.model_validate(self.content if content is None else content)
        except ValidationError as error:
            by_setting = {tuple(_path(found)): found for found in error.errors()}
            faults = (self.fault(_key(found), _explain(model, found, section)) for found in by_setting.values())
            raise CommandError(*faults) from None

    def fault(self, key: str, what: Note) -> Fault:
        pattern = re.compile(rf"\s*(\[{re.escape(key)}\]|{re.escape(key)}\s*=)")
        rows = [number for number, line in enumerate(self._text.splitlines(), 1) if pattern.match(line)]
        return Fault(file=self.label, row=rows[0] if len(rows) == 1 else 0, what=what)

    def _parse(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self._text)
        except tomllib.TOMLDecodeError:
            # Phones and word processors curl the quotes as they are typed.
            return tomllib.loads(self._text.translate(_TYPED_QUOTES))


def unknown_setting(key: str, known: list[str]) -> Note:
    near = get_close_matches(key.lower().rpartition(".")[2], known, n=1)
    return note("setting_misspelt", key=key, near=near[0]) if near else note("setting_unknown", key=key, known=known)


def _path(error: ErrorDetails) -> list[str]:
    return [part for part in error["loc"] if isinstance(part, str)]


def _key(error: ErrorDetails) -> str:
    return next(reversed(_path(error)), "")


def _explain(model: type[BaseModel], error: ErrorDetails, section: tuple[str, ...]) -> Note:
    key = ".".join([*section, *_path(error)])
    context = error.get("ctx", {})
    if error["type"] == CUSTOM_ERROR:
        return note(context["kind"], key=key, value=str(error["input"]))
    if error["type"] == "missing":
        return note("setting_missing", key=key)
    if error["type"] == "extra_forbidden":
        return unknown_setting(key, list(_model_at(model, _path(error)[:-1]).model_fields))
    if error["type"] == "literal_error":
        return note("setting_choice", key=key, choices=re.findall(r"'([^']*)'", context["expected"]))
    kinds = {"int": "whole", "greater": "whole", "less": "whole", "bool": "switch", "date": "date", "list": "list"}
    return note(f"setting_{kinds.get(error['type'].partition('_')[0], 'wrong')}", key=key)


def _model_at(model: type[BaseModel], path: list[str]) -> type[BaseModel]:
    for key in path:
        annotation = model.model_fields[key].annotation
        kinds = [annotation, *get_args(annotation)]
        model = next(kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel))
    return model
