"""Keeps compiled templates from one tick to the next, in Jinja's folder of this user's temporary files."""

from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

# Jinja notices a changed template, but not a change to the settings and filters that it was compiled with.
_CHANGED_AT = max(Path(__file__).with_name(name).stat().st_mtime_ns for name in ("pages.py", "mail_lines.py"))
_PATTERN = f"pbm-{_CHANGED_AT}-{jinja2.__version__}-%s"


class CompiledTemplates(jinja2.BytecodeCache):
    """A folder that cannot be used, or a damaged file, only means that the template is compiled again."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):
            _files().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):
            _files().dump_bytecode(bucket)


def _files() -> jinja2.FileSystemBytecodeCache:
    """Anew each time: it makes the folder and checks its owner, and the system may clear it while `pbm run` runs."""
    return jinja2.FileSystemBytecodeCache(pattern=_PATTERN)
