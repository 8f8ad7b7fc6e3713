import pytest

from tests.support.harness import NAME

COLUMNS = "abcde"


def grid_map():
    """Five by five, with four neighbours: corners are worth 2, the rest of the rim 1, the inside 3, and c3 4."""
    rows = ["id,x,y,neighbours,terrain,edge"]
    for x, column in enumerate(COLUMNS):
        for y in range(5):
            around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
            neighbours = [f"{COLUMNS[a]}{b + 1}" for a, b in around if 0 <= a < 5 and 0 <= b < 5]
            terrain = {2: "settlement", 3: "wilds", 4: "pit" if (x, y) == (2, 2) else "city"}[len(neighbours)]
            edge = "yes" if len(neighbours) < 4 else ""
            rows.append(f"{column}{y + 1},{x},{y},{' '.join(neighbours)},{terrain},{edge}")
    return "\n".join(rows) + "\n"


@pytest.fixture
def grid_club(club):
    club.write(f"campaigns/{NAME}/map.csv", grid_map())
    return club
