"""One line in the user's crontab, known by the comment at its end."""

import re
import shutil

from pbm.engine.notes import Note, note
from pbm.worker.commands.schedule.job import MINUTES, Job, attempt, failure, run

_NO_CRONTAB = re.compile("no crontab for|can't open .*No such file")
_NO_PROCESS = 1


class Cron:
    title = "cron"

    def is_available(self) -> bool:
        return shutil.which("crontab") is not None

    def has(self, job: Job) -> bool:
        return any(_runs(line, job) for line in attempt("crontab", "-l").stdout.split("\n"))

    def texts(self, job: Job) -> dict[str, str]:
        # cron ends a command at a bare %. Some crons also halve a double backslash, so '' follows each one.
        command = job.shell_line.replace("\\", "\\''").replace("%", "\\%")
        return {"crontab": f"*/{MINUTES} * * * * {command} # {job.name}\n"}

    def install(self, job: Job) -> list[Note]:
        run("crontab", "-", given=_other_lines(job) + self.texts(job)["crontab"])
        return [note("cron_not_running")] if attempt("pgrep", "cron").returncode == _NO_PROCESS else []

    def remove(self, job: Job) -> None:
        run("crontab", "-", given=_other_lines(job))


def _runs(line: str, job: Job) -> bool:
    return line.rstrip().endswith(f"# {job.name}") and not line.lstrip().startswith("#")


def _other_lines(job: Job) -> str:
    listed = attempt("crontab", "-l")
    # A crontab that could not be read must not be taken for an empty one, and overwritten.
    if listed.returncode and not _NO_CRONTAB.search(listed.stderr):
        raise failure(listed)
    lines = listed.stdout.removesuffix("\n").split("\n") if listed.stdout else []
    return "".join(f"{line}\n" for line in lines if not _runs(line, job))
