"""One of the townsfolk hears a line: as an exact form, an answer to their question, or free speech."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from commands.turns import Turn, play_turns
from middleham.speech import Act, Reading
from middleham.text import shorten
from runtime.conversation import AskedBack, act_state
from runtime.player import Player, Refusal
from world.classic.parsing import first_word
from world.speech.decisions import Decision, decide
from world.speech.forms import UnknownSubject, exact_line, read_exact
from world.speech.questions import answer_to, asking_back, is_number
from world.speech.subjects import name_of
from world.town.events import Event

# All that one of the townsfolk will answer in what may have been meant for another player.
_OVERHEARD = frozenset({"ask", "locate", "offer", "order", "greet"})
_GO_WITHOUT_SAYING = frozenset({"greet", "farewell", "introduce", "thank", "remark"})


class Listener:
    def __init__(self, player: Player, npc: str, *, aloud: bool = False) -> None:
        assert player.visit
        self.player, self.visit, self.npc, self.aloud = player, player.visit, npc, aloud
        self.context = self.visit.context(npc)
        self.called = self.visit.game.scenario.people[npc].called
        question = player.conversation.open_question(self.visit)
        self.question = question.decision if question and question.npc == npc else None

    async def hear(self, message: str, form: str = "") -> None:
        """`form` is the whole line, where that may be an exact form, and `message` the speech in it."""
        # `tell Hale yes` is an act of its own, which must never confirm a reading such as an insult.
        may_answer = first_word(form)[0] != "tell" or is_number(message)
        if self.question and may_answer and (answer := answer_to(self.question, message)):
            self._settle(self.question, answer.act)
        elif exact := self._exact(message, form):
            self._take([exact], is_exact=True)
        elif not message:
            self._take([Reading((Act("greet"),), "plain")], is_exact=True)
            self.player.tell(f"Speak to {self.called} in your own words, or type topics.")
        else:
            self._take(await self._understood(message))

    async def overhear(self, message: str) -> bool:
        """Answers a clear and harmless question, with no turn spent. Anything else is let pass."""
        decision = self._decide(await self._understood(message))
        acts = [act for act in decision.acts if self._may_be_overheard(act)]
        acts = [act for number, act in enumerate(acts) if not self._would_harm(act, acts[:number])]
        if acts:
            question = self.player.conversation.asked_back
            play_turns(self.player, [lambda: self._speak(acts, takes_turn=False)], is_talk_seen=True)
            self.player.conversation.asked_back = question
        return bool(acts)

    def topics(self) -> str:
        lines = (f"  {exact_line(act, self.context)}" for act in self.visit.suggestions(self.npc))
        return "\n".join([f"Speak to {self.called} in your own words, or try:", *lines])

    def _may_be_overheard(self, act: Act) -> bool:
        if act.about is None:
            return act.kind in _OVERHEARD - {"ask", "locate"}
        # "Go on" follows what the listener has said, and so only if they have said something.
        is_adrift = act.about == "more" and self.context.last is None
        return act.kind in _OVERHEARD and self.context.subjects[act.about].kind != "secret" and not is_adrift

    def _exact(self, message: str, form: str) -> Reading | None:
        try:
            return read_exact(form, self.context) or read_exact(f"tell {message}", self.context)
        except UnknownSubject as unknown:
            raise Refusal(self._what_is_known(unknown.name)) from None

    def _what_is_known(self, name: str) -> str:
        game, context = self.visit.game, self.context
        keys = [*(act.about for act in self.visit.suggestions(self.npc)), *game.carried, *game.lying_here]
        names = [name_of(context, key) for key in dict.fromkeys(keys) if key in context.subjects and key]
        near = get_close_matches(name, {word for one in names for word in (one, *one.split())}, 1, 0.7)
        guess = next((f" Did you mean {one}?" for one in names if near and near[0] in one), "")
        unknown = f"'{shorten(name, 60)}' means nothing to {self.called}."
        return f"{unknown}{guess} No turn was spent.\n{self.topics()}"

    async def _understood(self, message: str) -> list[Reading]:
        readings = await self.player.understood(message, self.context)
        # A model takes its time, and an admin may have moved one of the two.
        if self.npc not in self.visit.game.company:
            raise Refusal(f"{self.called} is no longer here.")
        return readings

    def _settle(self, question: Decision, answer: Act | None) -> None:
        if readings := question.answered(answer):
            self._act_on(self._decide(readings), is_exact=False)
        else:
            self.player.conversation.asked_back = None
            self.player.tell(f"{self.called} lets it pass. Say it another way, or type topics.")

    def _take(self, readings: list[Reading], *, is_exact: bool = False) -> None:
        if question := self.question:
            if is_exact and readings[0].certainty == "plain" and readings[0].likely[0] in question.offered:
                readings = question.answered(readings[0].likely[0])
            else:
                readings = question.followed_by(readings)
        self._act_on(self._decide(readings), is_exact=is_exact and len(readings) == 1)

    def _decide(self, readings: Sequence[Reading]) -> Decision:
        return decide(readings, self.context, self._would_harm)

    def _would_harm(self, act: Act, earlier: Sequence[Act]) -> bool:
        return self.visit.would_harm(self.npc, act, earlier)

    def _act_on(self, decision: Decision, *, is_exact: bool) -> None:
        player = self.player
        if decision.offered:
            player.conversation.asked_back = AskedBack(self.npc, decision)
            player.tell(asking_back(decision, self.context, self.called))
            player.add_state(speech=self._state((), decision.offered))
        else:
            earlier = () if self.question else held_turns(player)
            # Onlookers who have seen a talk begin needn't be told of each line.
            is_seen = self.aloud or self.context.last is not None
            play_turns(player, [*earlier, lambda: self._speak(decision.acts, is_exact)], is_talk_seen=is_seen)
        player.conversation.partner = self.npc

    def _speak(self, acts: Sequence[Act], is_exact: bool = False, takes_turn: bool = True) -> list[Event]:
        state = self._state(acts, ())
        if not is_exact and any(act.kind not in _GO_WITHOUT_SAYING for act in acts):
            shown = [act for act in acts if act.kind not in _GO_WITHOUT_SAYING]
            self.player.tell(f"(Taken as: {'; '.join(exact_line(act, self.context) for act in shown)})")
        self.player.add_state(speech=state)
        return self.visit.speak(self.npc, acts, takes_turn=takes_turn)

    def _state(self, acts: Sequence[Act], offered: Sequence[Act]) -> dict[str, object]:
        return {
            "listener": self.called,
            "acts": [act_state(act, self.context) for act in acts],
            "offered": [act_state(act, self.context) for act in offered],
        }


def held_turns(player: Player) -> Iterator[Turn]:
    """The clear part of a line that was asked back about, for a player who has turned to something else."""
    question = player.visit and player.conversation.open_question(player.visit)
    if question and (acts := question.decision.acts):
        yield lambda: Listener(player, question.npc)._speak(acts)
