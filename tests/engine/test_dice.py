from collections import Counter

from pbm.engine.dice import Dice, PhysicalRoll, Roll, RollSpec, commitment, face
from pbm.engine.dice_file import DiceFile


def test_the_published_method_gives_these_faces():
    # By hand: printf 'weather/1#1' | openssl dgst -sha256 -hmac abc, as a number modulo 6, plus 1.
    assert commitment("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    assert Dice(lambda _: "abc").faces("weather/1", 2) == (2, 2)


def test_faces_are_even():
    counts = Counter(face("seed", f"roll/{n}", 1, 6) for n in range(6000))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert all(900 < count < 1100 for count in counts.values())


def test_one_roll_never_shifts_another():
    alone, after_others = Dice(lambda _: "seed"), Dice(lambda _: "seed")
    after_others.faces("other/1", 5)
    assert alone.faces("mine/1", 8) == after_others.faces("mine/1", 8)


def test_a_recorded_roll_beats_a_physical_one_which_beats_the_seed():
    dice = Dice(lambda _: "seed", 1, [Roll(1, "base/Ada/1", 6, (1, 1))], [PhysicalRoll("base/Ada", (12,))])
    assert [dice.total("base/Ada/1", 2), dice.total("base/Ada/2", 2), dice.total("base/Ada/2", 2)] == [2, 12, 12]
    assert dice.physical == []
    assert dice.rolled == [Roll(1, "base/Ada/2", 6, (12,), physical=True)]


def test_a_dice_file_fails_on_one_changed_face_or_another_seed():
    dice = Dice(lambda _: "seed")
    dice.faces("event/1", 2)
    published = DiceFile.of([("seed", roll) for roll in dice.rolled])
    assert published.mismatches() == []
    changed = published.model_copy(deep=True)
    changed.rolls[0].faces[1] = changed.rolls[0].faces[1] % 6 + 1
    assert [found.kind for found in changed.mismatches()] == ["roll_mismatch"]
    published.seeds[0].commitment = commitment("another")
    assert [found.kind for found in published.mismatches()] == ["seed_mismatch"]


def test_a_sum_of_a_varying_number_of_dice_can_be_entered_whole_if_they_could_show_it():
    assert RollSpec("search", None).faces_from([10]) == (10,)
    entered = [PhysicalRoll("search/Ada", (10,)), PhysicalRoll("search/Ada", (19,))]
    dice = Dice(lambda turn: "seed", physical=entered)
    assert dice.total("search/Ada/1", 3) == 10
    assert dice.total("search/Ada/2", 3) <= 18
    assert dice.misfits == entered[1:]


def test_a_physical_die_beyond_the_last_item_counts_round_again():
    assert Dice(lambda _: "seed", physical=[PhysicalRoll("lots", (5,))]).pick("lots/1", "abc") == "b"
