"""The GM's corrections to a roster. They cost nothing, and no limit binds them."""

from pbm.engine.notes import Note, note
from pbm.engine.protocol import Refusal
from pbm.engine.text import tokens
from pbm.games.mordheim.market.recruiting import employer_of
from pbm.games.mordheim.roster_io.roster_lines import apply_details, read_member
from pbm.games.mordheim.tables.names import STATS, WORDS, Index, joined, listed, word_in
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.goods import MOST_PIECES, read_valuables
from pbm.games.mordheim.warband.lengths import limits_met_in
from pbm.games.mordheim.warband.losses import find_leader, remove
from pbm.games.mordheim.warband.members import member_and_rest, rename
from pbm.games.mordheim.warband.roster import Member, gear_labels


def amend_roster(context: WarbandContext, text: str) -> Note:
    """Reads "hero Otto, Champion: sword", "stash sword, helmet", "finds guide" or "Hans xp 12; WS 5"."""
    before = limits_met_in(context.roster)
    change = _amend(context, text)
    for most in dict.fromkeys(what.values["most"] for what in limits_met_in(context.roster) if what not in before):
        change = note("change_cut", change=change, most=most)
    return change


def _amend(context: WarbandContext, text: str) -> Note:
    rulebook, roster = context.rulebook, context.roster
    first, rest = _first_word(text)
    word = "" if roster.matches(rulebook, first) else word_in(first, ("hero", "group", "hireling", "stash", "boons"))
    if word == "stash":
        valuables = read_valuables(rulebook, rest)
        if valuables.gold is not None or valuables.shards is not None:
            raise Refusal(note("usage_set"), kind="unreadable")
        roster.stash = list(valuables.gear)
        return note("change_list", what=WORDS["stash"].label, now=gear_labels(rulebook, roster.stash) or None)
    if word == "boons":
        boons = Index(rulebook.tables.boons.values())
        found = [] if word_in(rest, ["none"]) else [boons.find(part) for part in listed(rest)]
        if not all(found):
            raise Refusal(note("which_of", typed=rest, choices=list(rulebook.tables.boons)), kind="unreadable")
        roster.boons = [matches[0].id for matches in found]
        return note("change_list", what=WORDS["boons"].label, now=[rulebook.label(key) for key in roster.boons] or None)
    if word:
        member = read_member(rulebook, roster.type, word.upper(), rest)
        hireling = rulebook.hirelings[member.unit] if member.hired else None
        if hireling and hireling.kind == "persona" and (employer := employer_of(context, hireling)):
            raise Refusal(note("persona_taken", hireling=hireling.label, player=employer))
        _update_leader(context, roster.add(member))
        return note("change_added", name=member.name, unit=roster.fighter(rulebook, member).label)
    return _amend_member(context, *member_and_rest(rulebook, roster, text))


def _first_word(text: str) -> tuple[str, str]:
    end = next((token.end for token in tokens(text)), 0)
    return text[:end], text[end:].lstrip(" :")


def _update_leader(context: WarbandContext, member: Member) -> None:
    for hero in context.roster.heroes if member.leader else ():
        hero.leader = hero is member
    find_leader(context)


def _amend_member(context: WarbandContext, member: Member, text: str) -> Note:
    rulebook, name = context.rulebook, member.name
    first, rest = _first_word(text)
    if word_in(first, ["name"]):
        rename(context, member, rest)
        return note("change_list", what=name, now=member.name)
    if word_in(text, ["free"]):
        member.captor, member.benched = "", False
        return note("change_list", what=name, now=WORDS["free"].label)
    given = apply_details(rulebook, member, text)
    # Without its heading, a misspelt field would be taken for the member's whole gear.
    if not given or ("gear" in given and not word_in(first, ["gear"])):
        raise Refusal(note("usage_set"), kind="unreadable")
    most = MOST_PIECES if member.role == "group" else 1
    if member.count > most:
        raise Refusal(note("tally_too_high", name=name, most=most))
    if "injuries" in given:
        member.incurable = tuple(key for key in member.incurable if key in member.injuries)
    if not member.count:
        remove(context, member, 0)
        return note("change_removed", name=name)
    _update_leader(context, member)
    changes = [joined([WORDS[field].label, _shown(context, member, field)]) for field in sorted(given)]
    return note("change_list", what=name, now=joined(changes, "; "))


def _shown(context: WarbandContext, member: Member, field: str) -> dict[str, str] | str:
    if field in STATS:
        return str(member.profile[field])
    value = getattr(member, field)
    if not isinstance(value, list):
        return "" if field == "leader" else str(value)
    labels = gear_labels(context.rulebook, value) if field == "gear" else [context.rulebook.label(key) for key in value]
    return joined(labels, ", ") if labels else "–"
