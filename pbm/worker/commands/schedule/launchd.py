"""A launch agent on macOS."""

import os
import plistlib
from pathlib import Path

from pbm.engine.notes import Note, note
from pbm.worker.commands.schedule.job import MINUTES, Job, run, succeeds, written

# Some Macs find Pango only through it.
_LIBRARIES = "DYLD_FALLBACK_LIBRARY_PATH"
_PROTECTED = ("Desktop", "Documents", "Downloads", "Library/Mobile Documents")


class Launchd:
    title = "launchd"

    def is_available(self) -> bool:
        return True

    def has(self, job: Job) -> bool:
        return _plist(job).exists()

    def texts(self, job: Job) -> dict[str, str]:
        agent = {
            "Label": job.name,
            "ProgramArguments": [str(job.python), *job.arguments],
            "EnvironmentVariables": {_LIBRARIES: os.environ[_LIBRARIES]} if _LIBRARIES in os.environ else {},
            "StartInterval": MINUTES * 60,
            "RunAtLoad": True,
            "StandardOutPath": str(job.log),
            "StandardErrorPath": str(job.log),
        }
        return {str(_plist(job)): plistlib.dumps(agent).decode()}

    def install(self, job: Job) -> list[Note]:
        texts, plist = self.texts(job), _plist(job)
        # Loading it again would stop a tick that is under way.
        if not (self.has(job) and plist.read_text(encoding="utf-8") == texts[str(plist)] and _is_loaded(job)):
            with written(texts):
                _unload(job)
                run("launchctl", "bootstrap", _domain(), str(plist))
        protected = any(job.home.is_relative_to(Path.home() / folder) for folder in _PROTECTED)
        return [note("schedule_needs_login"), *([note("launchd_protected_folder")] if protected else [])]

    def remove(self, job: Job) -> None:
        _unload(job)
        _plist(job).unlink()


def _plist(job: Job) -> Path:
    return Path.home() / "Library/LaunchAgents" / f"{job.name}.plist"


def _domain() -> str:
    return f"gui/{os.getuid()}"


def _is_loaded(job: Job) -> bool:
    return succeeds("launchctl", "print", f"{_domain()}/{job.name}")


def _unload(job: Job) -> None:
    if _is_loaded(job):
        run("launchctl", "bootout", f"{_domain()}/{job.name}")
