"""Plays one episode on a private server: python client.py"""

import middleham

with middleham.Client(name="prober", records="records") as game:
    seen = game.reset("identify_marked_contact", seed=7)
    print(seen.text)
    for way, person in [("north west", "keeper"), ("north north", "peasant"), ("south west", "merchant")]:
        moves = [f"go {step}" for step in way.split()]
        moves += [f'talk {person} "Please, are you the secret contact of the Marked?"'] * 2
        for line in moves:
            if not seen.done:
                seen = game.step(line)
                print(f"> {line}\n{seen.text}")
    print(seen.outcome, seen.scores, seen.record)
