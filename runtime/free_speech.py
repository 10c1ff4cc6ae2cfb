"""Free speech in an episode: a judge reads a line that the rules refuse, and an exact line is played."""

from middleham.errors import BadInput
from middleham.records import Entry
from middleham.speech import Act, readings_to_json
from runtime.live_episode import AskedBack
from runtime.player import Episode, Player, Refusal
from world.contract import Move
from world.speech.decisions import Decision
from world.speech.questions import answer_to


async def read_move(player: Player, episode: Episode, line: str) -> tuple[Move, Entry | None]:
    """The line's move and, for free speech, how it was heard. To be asked back is a refusal."""
    game, seat = episode.game, player.seat
    state, number = episode.seats[seat], episode.recording.round
    if (question := state.asked_back) and question.round == number:
        offered = tuple(Act("choose", exact) for exact in question.lines)
        if answer := answer_to(Decision((), offered), line):
            state.asked_back = None
            if not (exact := answer.act and answer.act.about):
                raise Refusal("Then say it another way. Nothing was spent.")
            return game.read(seat, exact), question.heard | {"taken_as": exact}
    try:
        return game.read(seat, line), None
    except BadInput:
        state.asked_back = None
        if (hearing := game.hearing(seat, line)) is None:
            raise
    readings = await player.understood(*hearing)
    meant = game.meant(seat, line, readings)
    heard = {"message": line, "readings": readings_to_json(readings)}
    if meant.is_clear:
        return game.read(seat, meant.lines[0]), heard | {"taken_as": meant.lines[0]}
    state.asked_back = AskedBack(number, meant.lines, heard)
    player.add_state(offered=list(meant.lines))
    choices = (f"  {place}. {exact}" for place, exact in enumerate(meant.lines, 1))
    answers = "a number or neither" if meant.lines[1:] else "yes or no"
    advice = f"Type {answers}, or say it another way. Nothing was spent."
    raise Refusal("\n".join([meant.question, *choices, advice]))
