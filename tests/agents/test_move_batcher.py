import asyncio

from agents import move_batcher


def test_a_move_waits_for_company_only_while_another_is_coming(monkeypatch):
    monkeypatch.setattr(move_batcher, "GAP_SECONDS", 1000)

    async def play():
        together, loop = move_batcher.MoveBatcher(), asyncio.get_running_loop()
        thoughts = [loop.create_future() for _ in range(3)]
        moves = [asyncio.create_task(together.gather(thought)) for thought in thoughts]
        gone = []
        for number, thought in enumerate(thoughts):
            await asyncio.sleep(0)
            thought.set_result(number)
            for _ in range(5):
                await asyncio.sleep(0)
            gone.append([move.result() for move in moves if move.done()])
        return gone

    assert asyncio.run(play()) == [[0], [0], [0, 1, 2]]


def test_a_stalled_episode_holds_nobody_past_the_gap():
    async def play():
        together = move_batcher.MoveBatcher()
        stalled = asyncio.create_task(together.gather(asyncio.Event().wait()))
        moves = [await together.gather(asyncio.sleep(0, number)) for number in range(3)]
        return moves, stalled.done()

    assert asyncio.run(play()) == ([0, 1, 2], False)
