"""A task in Windows's Task Scheduler."""

import os
import subprocess
import tempfile
from html import escape
from pathlib import Path

from pbm.engine.notes import CommandError, Note, note
from pbm.worker.commands.schedule.job import LONGEST_MINUTES, MINUTES, Job, run, succeeds

# schtasks's own options allow a command of only 261 characters, and make a task that stops on battery.
_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT{minutes}M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <ExecutionTimeLimit>PT{longest}M</ExecutionTimeLimit>
  </Settings>
  <Actions>
    <Exec>
      <Command>"{program}"</Command>
      <Arguments>{arguments}</Arguments>
    </Exec>
  </Actions>
</Task>
"""


class TaskScheduler:
    title = "Task Scheduler"

    def is_available(self) -> bool:
        return True

    def has(self, job: Job) -> bool:
        return succeeds("schtasks", "/Query", "/TN", job.name)

    def texts(self, job: Job) -> dict[str, str]:
        # Task Scheduler puts a variable's value in place of %NAME%, and has no way to escape that.
        if any(name in os.environ for name in str(job.home).split("%")[1:-1]):
            raise CommandError(note("schedule_folder_name", folder=str(job.home)))
        # pythonw opens no window.
        program = escape(str(job.python.with_name("pythonw.exe")), quote=False)
        arguments = escape(subprocess.list2cmdline(job.arguments), quote=False)
        return {job.name: _TASK.format(minutes=MINUTES, longest=LONGEST_MINUTES, program=program, arguments=arguments)}

    def install(self, job: Job) -> list[Note]:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "task.xml"
            file.write_text(self.texts(job)[job.name], encoding="utf-16")
            run("schtasks", "/Create", "/F", "/TN", job.name, "/XML", str(file))
        return [note("schedule_needs_login")]

    def remove(self, job: Job) -> None:
        run("schtasks", "/Delete", "/F", "/TN", job.name)
