"""Turns a mail's orders into turns, cards to play and conditions, or refuses them. It changes nothing."""

from collections.abc import Sequence

from pbm.engine.notes import note
from pbm.engine.orders import Order, order
from pbm.engine.protocol import PlayerId, Refusal
from pbm.games.dream_masters import actions, hyperboles, odds, piles, questions, views
from pbm.games.dream_masters.cards.effects import ATTACKS, STATS
from pbm.games.dream_masters.options import answers, duel_choices, options, triggers_for
from pbm.games.dream_masters.state import FRAGMENT, NEMESIS, TRIGGERS, Condition, Plan, State, Task

MOST_QUEUED = 10
_ACTIONS = ("EXPLORE", "ATTACK", "LOOT", "DRAW")


class TurnPlan:
    """What one mail asks for. TAKE and STAT belong to the action or card above them, or else to the first below.

    While the player is asked for a prize or a rival, the first TAKE or ATTACK is the `answer`, and no turn.
    """

    def __init__(self, state: State, player: PlayerId, orders: Sequence[Order]) -> None:
        self._state, self._player, self._seat = state, player, state.seats[player]
        self.acts_now = views.is_on_turn(state, player)
        self.plans: list[Plan] = []
        self.plays: list[Task] = []
        self.conditions: list[Condition] = []
        self.challenge: str | None = None
        self.question = questions.asked_of(state, player)
        self.answer: Task | None = None
        self._plays_cards = any(one.word == "PLAY" for one in orders)
        may_challenge_now = self._seat.has_gem and not any(one.word in _ACTIONS for one in orders)
        heads: list[tuple[Order, list[Order]]] = []
        details: list[tuple[Order, int]] = []
        for one in orders:
            if one.word == "TAKE" and self._answers_for_prize([head for head, _ in heads]):
                heads.append((one, []))
            elif one.word in ("TAKE", "STAT"):
                details.append((one, len(heads)))
            elif one.word == "CHALLENGE" and may_challenge_now and "no" not in one.values:
                stats = [value for value in one.values if value in STATS]
                heads.append((one.model_copy(update={"word": "ATTACK", "values": (NEMESIS, *stats)}), []))
            else:
                heads.append((one, []))
        for detail, heads_above in details:
            self._attach(detail, heads, heads_above)
        for head, own in heads:
            try:
                self._read(head, {one.word: one.values[0] for one in own})
            except Refusal as refusal:
                refusal.line = head.line
                raise

    def _is_asked(self, kind: str) -> bool:
        return bool(self.question and self.question.kind == kind and not self.answer)

    def _answers_for_prize(self, above: Sequence[Order]) -> bool:
        """Below an attack or a theft, TAKE is still about that one."""
        claimed = any(head.word != "EXPLORE" and self._can_have(head, "TAKE") for head in above)
        return self._is_asked("prize") and not claimed

    def _attach(self, detail: Order, heads: list[tuple[Order, list[Order]]], above: int) -> None:
        for head, own in [*reversed(heads[:above]), *heads[above:]]:
            if self._can_have(head, detail.word):
                if any(one.word == detail.word and one.values != detail.values for one in own):
                    raise Refusal(note("detail_twice", word=detail.word), detail.line, kind="ambiguous")
                own.append(detail)
                return
        raise Refusal(note("detail_alone", word=detail.word), detail.line)

    def _can_have(self, head: Order, detail: str) -> bool:
        if detail == "STAT":
            return head.word in ("ATTACK", "CHALLENGE")
        if head.word in ("PLAY", *TRIGGERS):
            return any(self._state.cards[head.values[0]].has(kind) for kind in ("steal", "pilfer", "duel"))
        return head.word in ("ATTACK", "LOOT", "EXPLORE")

    def _read(self, given: Order, details: dict[str, str]) -> None:
        stat = details.get("STAT") or next((value for value in given.values if value in STATS), "")
        take = given.values[0] if given.word == "TAKE" else details.get("TAKE", "")
        if take in self._state.cards and self._state.cards[take].kind == FRAGMENT:
            take = FRAGMENT
        if given.word == "CHALLENGE":
            self.challenge = "no" if "no" in given.values else self._checked(stat, odds.challenge_stats(self._state))
        elif given.word == "TAKE":
            self._choose_prize(take)
        elif given.word == "ATTACK" and self._is_asked("rival") and not self._names_nemesis(given):
            self._choose_rival(self._rival(given.values), stat, take)
        elif given.word in _ACTIONS:
            self._add_plan(self._plan(given, stat, take))
        else:
            self._add_card(given, take)

    def _choose_prize(self, take: str) -> None:
        state, question = self._state, self.question
        assert question
        if self.answer or not questions.is_on_offer(state, question, take):
            why = note("one_prize_only") if self.answer else note("prize_not_on_offer", rival=question.rival)
            raise Refusal(why, choices=answers(state, question))
        self.answer = question.model_copy(update={"take": take, "owed_by": ()})

    def _choose_rival(self, rival: PlayerId, stat: str, take: str) -> None:
        state, question = self._state, self.question
        assert question
        duels = duel_choices(state, question)
        self._checked(stat, list(dict.fromkeys(duel.plan.stat for duel in duels)))
        fitting = [duel for duel in duels if rival in ("", duel.plan.rival) and stat in ("", duel.plan.stat)]
        if not fitting:
            raise Refusal(note("rival_is_down", rival=rival), choices=answers(state, question))
        rival = max(fitting, key=lambda duel: duel.odds.win).plan.rival
        self.answer = question.model_copy(
            update={"rival": rival, "stat": stat, "take": take or question.take, "owed_by": ()}
        )

    def _names_nemesis(self, given: Order) -> bool:
        return bool({NEMESIS, self._state.nemesis} & set(given.values))

    def _checked(self, stat: str, allowed: Sequence[str]) -> str:
        if stat and stat not in allowed:
            raise Refusal(note("stat_not_allowed", stats=allowed))
        return stat

    def _rival(self, values: Sequence[str]) -> PlayerId:
        state = self._state
        # A leaver still goes by their writer's name, unless a newcomer has taken it.
        writers = {state.seats[player].writer: player for player in (*state.seats, *state.players)}
        named = writers | {player: player for player in state.seats}
        for value in values:
            if named.get(value) == self._player:
                raise Refusal(note("not_yourself"))
            if value in named:
                return named[value]
            if value in state.cards:
                raise Refusal(note("not_at_table", name=state.cards[value].name))
        return ""

    def _plan(self, given: Order, stat: str, take: str) -> Plan:
        state, player = self._state, self._player
        if given.word in ("EXPLORE", "DRAW"):
            return Plan(action="EXPLORE", take=take) if given.word == "EXPLORE" else Plan(action="DRAW")
        at_nemesis = self._names_nemesis(given)
        rival = "" if at_nemesis else self._rival(given.values)
        if given.word == "ATTACK" and (at_nemesis or (self._seat.has_gem and not rival)):
            return Plan(action="CHALLENGE", stat=self._checked(stat, odds.challenge_stats(state)))
        if given.word == "LOOT":
            fallen = actions.lootable_by(state, player)
            if not rival and len(fallen) != 1:
                choices = [(order("LOOT", other),) for other in fallen]
                raise Refusal(note("loot_whom" if fallen else "nobody_to_loot"), choices=choices)
            return Plan(action="LOOT", rival=rival or fallen[0], take=take)
        self._checked(stat, ATTACKS)
        return Plan(action="ATTACK", rival=rival or self._easiest_rival(stat), stat=stat, take=take)

    def _easiest_rival(self, stat: str) -> PlayerId:
        duels = {rival: odds.duels(self._state, self._player, rival) for rival in self._state.rivals_of(self._player)}
        if not duels:
            raise Refusal(note("no_rival_stands"))
        return max(duels, key=lambda rival: (duels[rival].get(stat) or odds.best(duels[rival])).odds.win)

    def _add_plan(self, plan: Plan) -> None:
        state = self._state
        # A Hyperbole in the same mail, or another player's turn, may yet make it possible.
        if self.acts_now and not self.plans and not self._plays_cards:
            if why := actions.obstacle(state, self._player, plan):
                raise Refusal(why, choices=options(state, self._player)[:4])
            if plan.rival and plan.take:
                self._check_prize(plan)
        if len(self.plans) == MOST_QUEUED:
            raise Refusal(note("queue_too_long", n=MOST_QUEUED))
        self.plans.append(plan)

    def _check_prize(self, plan: Plan) -> None:
        state, victim = self._state, self._state.seats[plan.rival]
        if plan.take == FRAGMENT:
            if not victim.fragments:
                raise Refusal(note("rival_has_no_fragment", rival=plan.rival))
        elif not victim.stands and not state.rules.loot_memories:
            raise Refusal(note("memories_not_lootable"))
        elif not piles.match(state, plan.take, victim.memories):
            raise Refusal(note("rival_lacks", rival=plan.rival, card=state.cards[plan.take].name))

    def _add_card(self, given: Order, take: str) -> None:
        state, player = self._state, self._player
        used = [*(task.card for task in self.plays), *(condition.card for condition in self.conditions)]
        key = piles.match(state, given.values[0], piles.without(hyperboles.playable(state, player), *used))
        if not key:
            twice = piles.match(state, given.values[0], self._seat.hand)
            raise Refusal(note("card_used_twice" if twice else "not_in_hand", card=state.cards[given.values[0]].name))
        card, rival = state.cards[key], self._rival(given.values[1:])
        trigger = next((word for word in TRIGGERS if word == given.word or word.lower() in given.values[1:]), None)
        untimely = not trigger and not hyperboles.is_timely(state, card)
        if untimely and card.has("counter"):
            trigger, untimely = "PROVOKED", False
        suited = triggers_for(card)
        if untimely or (trigger and trigger not in suited):
            choices = [(order(word, key),) for word in suited]
            raise Refusal(note("card_needs_its_moment", card=card.told), choices=choices)
        if trigger:
            self.conditions.append(Condition(player=player, trigger=trigger, card=key, rival=rival, take=take))
        elif not self._seat.stands:
            raise Refusal(note("fallen_play_nothing"))
        elif card.is_aimed and not (rival in state.rivals_of(player) if rival else state.rivals_of(player)):
            raise Refusal(note("rival_is_down", rival=rival) if rival else note("no_rival_stands"))
        else:
            self.plays.append(Task(kind="declare", player=player, card=key, rival=rival, take=take))
