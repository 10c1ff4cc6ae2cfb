"""One seat of one episode, stepped by a model's replies: its requests, its rewards and its record."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from middleham.briefs import Brief
from middleham.chat import Chat, ChatSettings, Exchange, tools_of
from middleham.chat_steps import Step
from middleham.connection import Connection, Reply
from middleham.driver import check_in_episode, check_taken, record_in
from middleham.errors import BadInput, MiddlehamError
from middleham.forks import ask_for_fork, ask_for_live_fork, record_to_fork
from middleham.observation import MOST_IDLE_LINES, has_ended, is_waiting, seat_of
from middleham.prompts import Messages
from middleham.records import Entry, Record
from middleham.replies import ParsedReply
from middleham.wire import WAIT_LINE

_UNKNOWN_OF_A_CALL = ("reasoning", "finish_reason", "prompt_tokens", "completion_tokens", "cost", "latency")


@dataclass(frozen=True)
class Terms:
    """What an environment plays, how it asks, and what it pays for. `name` is the model's in records."""

    brief: Brief
    settings: ChatSettings
    reward: str
    progress: bool
    name: str

    @classmethod
    def of(cls, brief: Brief, settings: ChatSettings, reward: str | None, progress: bool, name: str) -> Self:
        reward = reward or brief.reward
        if reward not in ("success", *brief.scores):
            raise BadInput(f"there is no reward {reward!r:.40}: choose success, {', '.join(brief.scores)}")
        if progress and reward == "success":
            raise BadInput(f"success has no progress: choose one of {', '.join(brief.scores)} as the reward")
        return cls(brief, settings, reward, progress, name)


class ChatSeat:
    """`past` has the exchanges of the turns that were spent, and `asides` those since that spent none.

    `reply` is the game's last. While the seat waits for others, it has no `request`.
    """

    reply: Reply

    def __init__(
        self,
        connection: Connection,
        terms: Terms,
        past: Sequence[Exchange] = (),
        asides: Sequence[Exchange] = (),
    ) -> None:
        self.connection, self._terms = connection, terms
        self.past, self.asides = list(past), list(asides)
        self.request: Messages | None = None
        self.record: Record | None = None
        # Once set, the fallback is played in every turn.
        self.given_up = False
        self._chat, self._paid = Chat(terms.brief, terms.settings), 0.0
        self._last: ParsedReply | None = None
        for exchange in (*past, *asides):
            self._chat.repeat(exchange)

    @property
    def is_waiting(self) -> bool:
        return is_waiting(self.reply.state)

    @property
    def is_over(self) -> bool:
        return has_ended(self.reply.state)

    async def hear(self, reply: Reply) -> None:
        """Takes the game's reply, and plays on until the model is asked, the seat waits or all is over."""
        self.reply, self.request = reply, None
        while not (self.is_over or self.is_waiting):
            check_in_episode(self.reply)
            may_ask = not self.given_up and len(self.asides) < MOST_IDLE_LINES
            self.request = self._chat.request(self.reply.text, self.reply.state["episode"], may_ask)
            if self.request:
                return
            await self._play(None, self._chat.fallback())
            if self.asides:
                raise MiddlehamError(f"the game refused its own fallback move: {self.reply.text}")

    async def fork(self, connection: Connection, turn: int | None) -> tuple["ChatSeat", Reply]:
        """A seat for that connection in a copy of the episode, and the reply that it must `hear` first."""
        seat, is_now = seat_of(self.reply.state), turn is None and not self.is_over
        reply = await ask_for_live_fork(connection, self.connection, seat) if is_now else None
        if reply is None:
            text = record_to_fork(self.record) if self.record else await self.connection.answer("record")
            reply = await ask_for_fork(connection, text, turn, seat)
        if is_now:
            return ChatSeat(connection, self._terms, self.past, self.asides), Reply(
                self.reply.text, reply.state
            )
        kept = [one for one in self.past if one.turn <= reply.state["answer"]["turn"]]
        return ChatSeat(connection, self._terms, kept), reply

    async def answer(self, call: Entry) -> None:
        self._last = await self._chat.read_remotely(call, self._read_by_rules)
        await self._play(call, self._last)
        await self.hear(self.reply)

    async def give_up(self) -> None:
        """Plays the fallback in this turn and every later one."""
        self.given_up, self._last = True, None
        if self.request:
            await self._play(None, self._chat.fallback())
            await self.hear(self.reply)

    async def wait(self) -> None:
        while self.is_waiting:
            await self.hear(await self.connection.send(WAIT_LINE))

    async def step(self, pays: bool = True) -> Step:
        """How things stand, and the reward since the last step that paid one."""
        terms, scores, last, self._last = self._terms, None, self._last, None
        if self.is_over:
            scores = self._final_scores()
        elif terms.progress and pays:
            scores = await self.connection.answer("scores")
        earned = float(scores[terms.reward]) if scores and pays else self._paid
        reward, self._paid = earned - self._paid, earned
        return Step(
            self.request or [],
            tools_of(terms.settings.mode),
            reward,
            self.is_over,
            self.reply.text,
            self.reply.state["episode"],
            last.line if last else None,
            last.failure if last else None,
            scores if self.is_over else None,
            self.record,
        )

    def add_calls(self, record: Record) -> None:
        """Puts the model's replies beside their moves, as `bench` does."""
        terms, seat, moves = self._terms, seat_of(self.reply.state), record.moves()
        own_prompt = terms.settings.prompt != ChatSettings.of(terms.brief, **terms.settings.options()).prompt
        head = {"agent": {"harness": "chat", **terms.settings.recorded()}}
        record.head_of(seat).update(head | ({"system_prompt": terms.settings.prompt} if own_prompt else {}))
        blank = {"role": "player", "model": terms.name, "settings": {}, "attempts": 1}
        blank |= dict.fromkeys(_UNKNOWN_OF_A_CALL)
        for turn, in_turn in groupby(self.past, lambda exchange: exchange.turn):
            exchanges = list(in_turn)
            added = {
                "calls": [blank | one.call for one in exchanges if one.call],
                "asides": [one.text for one in exchanges[1:]],
                "parse_failure": exchanges[-1].failure,
            }
            moves[seat, turn].update({name: value for name, value in added.items() if value})

    def _final_scores(self) -> dict[str, float]:
        self.record = self.record or record_in(self.reply, self.connection)
        end = self.record and self.record.end_of(seat_of(self.reply.state))
        if not (self.record and end and end["scores"]):
            raise MiddlehamError(f"the episode broke off, and has no scores: {self.reply.text}")
        self.add_calls(self.record)
        return {"success": float(end["outcome"] == "won"), **end["scores"]}

    async def _play(self, call: Entry | None, move: ParsedReply) -> None:
        seen, self.request = self.reply, None
        self._chat.note(call, move)
        self.asides.append(Exchange(0, seen.text, seen.state["episode"], call, move.line, move.failure))
        self.reply = check_taken(await self.connection.send(move.line))
        if "valid" in self.reply.state:
            # Alone, a player moves in every round.
            turn = self.reply.state.get("round", self.past[-1].turn + 1 if self.past else 1)
            self.past += [exchange._replace(turn=turn) for exchange in self.asides]
            self.asides = []

    async def _read_by_rules(self, reply: str, cut_off: bool) -> ParsedReply:
        rules = self._terms.brief.name
        return ParsedReply(**await self.connection.answer("move", rules=rules, reply=reply, cut_off=cut_off))
