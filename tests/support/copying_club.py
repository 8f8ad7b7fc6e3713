"""Opening a campaign and bringing it to a battle are half of a test's cost, so each is played once and then copied."""

import hashlib
import shutil

from tests.support.harness import NAME, Club


class Shelf:
    """Copies of club folders, by what led to them."""

    def __init__(self, folder):
        self._folder = folder

    def place_for(self, home, *circumstances):
        digest = hashlib.sha256(repr(circumstances).encode())
        for path in sorted(path for path in home.rglob("*") if path.is_file()):
            digest.update(bytes(path.relative_to(home)) + b"\0" + path.read_bytes())
        return self._folder / digest.hexdigest()


class CopyingClub(Club):
    """`chance` is the source of the dice's seeds."""

    def __init__(self, home, shelf, fixtures, chance):
        super().__init__(home)
        self._shelf, self._fixtures, self._chance = shelf, fixtures, chance

    def open(self, name=NAME):
        return self._once(super().open, name)

    def battle(self, gate="N"):
        return self._once(super().battle, gate)

    def _once(self, step, argument):
        # A mail's time of arrival is not in its bytes.
        if any(path.is_file() for path in self.home.glob("mail/inbox/**/*")):
            return step(argument)
        copy = self._shelf.place_for(self.home, self._fixtures, self.now, step.__name__, argument)
        if copy.exists():
            shutil.copytree(copy, self.home, dirs_exist_ok=True)
        else:
            step(argument)
            shutil.copytree(self.home, copy)
        # Whether the step was played or copied, the seeds that follow are the same.
        self._chance.seed(f"{step.__name__} {argument}")
        return self
