"""What a player is told of a move that stands."""

from pbm.engine.notes import Note, note
from pbm.engine.protocol import PlayerId
from pbm.games.ludus.city import routes
from pbm.games.ludus.city.roster_effects import describe_patients
from pbm.games.ludus.figures import figures_of
from pbm.games.ludus.state import Move, State


def describe_move(state: State, player: PlayerId, move: Move) -> list[Note]:
    """What stands, what it will cost, and what the purse will not cover."""
    band = state.bands[player]
    if move.path:
        said = [note("move_stands", turn=state.turn.number, path=[band.camp, *move.path])]
    else:
        said = [note("move_stays", turn=state.turn.number, camp=band.camp)]
    settles = bool(move.path) and move.action == "camp"
    if settles:
        said.append(note("move_settles", camp=move.path[-1]))
    elif move.path:
        said.append(note("move_action", action=move.action) if move.action else note("move_without_action"))
    if move.new_base and not settles:
        said.append(note("move_new_base"))
    if move.visits:
        said.append(note("move_visits", visits=move.visits))
    patients, skipped = describe_patients(state, player, move)
    return said + patients + _costs(state, player, move, settles, skipped)


def _costs(state: State, player: PlayerId, move: Move, settles: bool, skipped: list[str]) -> list[Note]:
    band = state.bands[player]
    walked = routes.affordable_part(state, player, move.path)
    halts = walked != move.path
    camp = move.path[-1] if settles and not halts else band.camp
    fee = figures_of(state).sections[camp].fee_for(state.rulebook.alignment_of(band.type))
    tolls = routes.gate_tolls(state, player, move.path)
    priced = [visit for visit in move.visits if visit not in skipped and figures_of(state).places[visit].price]
    said = [note("cost_toll", **toll.model_dump()) for toll in tolls]
    said += [note("cost_visit", visit=visit, amount=figures_of(state).places[visit].price) for visit in priced]
    if bridge := routes.toll_bridge(state, player, move.path):
        said.append(note("cost_bridge", place=bridge, collector=state.collectors[bridge]))
    if fee:
        said.append(note("cost_fee", camp=camp, amount=fee))
    said.append(note("purse_holds" if said else "costs_nothing", gold=band.gold))

    purse = band.gold - sum(toll.amount for toll in tolls if toll.place in walked[:-1])
    if halts:
        said.append(note("warn_halt", place=walked[-1]))
    for visit in () if halts else priced:
        if purse < figures_of(state).places[visit].price:
            said.append(note("warn_visit", visit=visit))
        else:
            purse -= figures_of(state).places[visit].price
    if purse < fee:
        said.append(note("warn_fee", camp=camp))
    elif fee and bridge and bridge in walked[:-1] and purse - 6 * figures_of(state).sections[bridge].toll_dice < fee:
        said.append(note("warn_bridge", camp=camp))
    return said
