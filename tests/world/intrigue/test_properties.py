"""Games here follow the walkthrough with random moves mixed in, so that they get deep into a plot."""

import json
import random
import re
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from middleham.actions import Action
from middleham.records import parse_record
from middleham.signals import INTRIGUE_ACTS, Meaning
from scoring.replay import replay
from tests.support.intrigue import MYSTERY, OBJECTIVES, PROMISES, TOWN, Stage
from tests.support.solo import Solo
from world.intrigue import briefing, rules
from world.intrigue import events as ev
from world.intrigue.proof import generate, proved_versions
from world.intrigue.prose import describe_scene, narrate
from world.intrigue.scores import score
from world.intrigue.walkthrough import walkthrough
from world.town.events import Gave, StandingChanged
from world.town.view import room_view

GAMES = {
    "objective": st.sampled_from(OBJECTIVES),
    "seed": st.integers(-(10**9), 10**9),
    "luck": st.integers(0, 10**6),
    "chaos": st.sampled_from([0.05, 0.3, 0.7, 1.0]),
}


def random_move(game, dice):
    npc, item = dice.choice(game.company or list(TOWN.people)), dice.choice(game.carried or list(TOWN.items))
    about = dice.choice([None, "inquiry", *TOWN.subjects(game.objective)])
    talk = (
        Action("talk", npc, message="..."),
        Meaning.plain(dice.choice([*INTRIGUE_ACTS, *["chat"] * 8]), about),
    )
    others = [
        Action("go", dice.choice(list(TOWN.people))),
        Action("take", dice.choice(game.lying_here or [item])),
        Action("give", item, npc),
        Action(dice.choice(["drop", "use", "examine", "accuse", "dance"]), dice.choice([item, npc])),
    ]
    return talk if game.company and dice.random() < 0.6 else (dice.choice(others), None)


def moves_of(objective, seed, luck, chaos):
    dice, guide, stage = random.Random(luck), Stage(objective, seed), Stage(objective, seed)
    plan = []
    for move in walkthrough(guide.game):
        guide.episode.play(*move)
        plan.append(move)
    moves, strays_from = [], dice.randrange(len(plan))
    while not stage.episode.ending:
        strays = not plan or (len(moves) >= strays_from and dice.random() < chaos)
        moves.append(random_move(stage.game, dice) if strays else plan.pop(0))
        stage.episode.play(*moves[-1])
    return moves


def recorded(objective, seed, moves):
    game = Solo(rules="intrigue", objective=objective, seed=seed)
    for move in moves:
        game.play(*move)
    return game.record()


@settings(max_examples=60)
@given(**GAMES)
def test_the_same_moves_give_the_same_record_and_it_replays(objective, seed, luck, chaos):
    moves = moves_of(objective, seed, luck, chaos)
    record = recorded(objective, seed, moves)
    assert recorded(objective, seed, moves).text() == record.text()
    replayed = replay(parse_record(record.text(), "made"))
    assert replayed.difference is None
    assert replayed.turns == json.loads(json.dumps(record.turns))


@settings(max_examples=60)
@given(**GAMES)
def test_every_change_of_standing_is_told_and_no_digit_is(objective, seed, luck, chaos):
    stage = Stage(objective, seed)
    for move in moves_of(objective, seed, luck, chaos):
        events = stage.episode.play(*move)
        text = narrate(stage.game, events)
        assert text
        assert not re.search(r"\d", text)
        for change in (event for event in events if isinstance(event, StandingChanged)):
            assert re.search(rf"(?m)^{TOWN.people[change.npc].called} (thinks|grows|is) ", text)


def with_other_secrets(objective, seed, plot, history, dice):
    """The plot with every secret changed, except those that the history shows the player to have earned."""

    def told(kind, **fields):
        return any(
            isinstance(event, kind) and all(getattr(event, name) == value for name, value in fields.items())
            for event in history
        )

    if objective == MYSTERY:
        heard = [npc for npc in plot.testimonies if told(ev.Testified, npc=npc)]
        versions = [version.plot for version in proved_versions(TOWN, objective, seed)]
        plot = dice.choice(
            [v for v in versions if all(v.testimonies[n] == plot.testimonies[n] for n in heard)]
        )
        unheard = {
            npc: replace(word, alibi="tavern") for npc, word in plot.testimonies.items() if npc not in heard
        }
        plot = replace(plot, testimonies={**plot.testimonies, **unheard})
    if objective == PROMISES and not (told(ev.NamedOwner) or told(Gave, item=plot.contested)):
        plot = replace(plot, pretender=plot.owner)
    if plot.referee and not told(ev.NamedReferee):
        plot = replace(plot, referee=dice.choice(["keeper", "merchant", "peasant"]))
    for npc in plot.misdeeds:
        guessed = told(ev.NamedPrice, npc=npc) or told(ev.MadePoint, npc=npc, point="wrong_apology")
        if not (told(ev.ToldMisdeed, victim=npc) or guessed):
            plot = replace(
                plot, misdeeds={**plot.misdeeds, npc: dice.choice(list(TOWN.objectives[objective].misdeeds))}
            )
    roles = dict(plot.roles)
    for npc, role in plot.roles.items():
        touched = told(ev.Discussed, npc=npc) or told(ev.Reacted, npc=npc, manner="stung")
        if not (touched or told(ev.Hinted, npc=npc) or told(ev.Described, other=npc)):
            roles[npc] = replace(role, care="marked", sore="marked")
        if not told(ev.NamedPrice, npc=npc):
            roles[npc] = replace(roles[npc], price=dice.choice(TOWN.loose_items))
        asked_friend = told(ev.Located, item=role.lost) or told(ev.Reacted, manner="ignorant")
        if not (told(ev.AskedFor, npc=npc) or asked_friend):
            roles[npc] = replace(roles[npc], finder=dice.choice(list(TOWN.people)))
    return replace(plot, roles=roles)


def all_that_is_shown(objective, plot, moves):
    stage = Stage(objective, plot=plot)
    shown = [briefing.opening(stage.game, stage.episode.objective), describe_scene(stage.game)]
    for move in moves:
        events = stage.episode.play(*move)
        journal = briefing.journal(stage.game, briefing.notes(stage.game, stage.episode.history))
        shown += [narrate(stage.game, events), journal, rules.is_valid(events), stage.episode.ending]
        # What GMCP adds to the text.
        shown += [room_view(stage.game.town, stage.game.room), stage.game.carried]
    return shown, stage.episode.history


@settings(max_examples=250)
@given(**GAMES, share=st.floats(0.1, 1))
def test_no_text_before_the_end_depends_on_an_unearned_secret(objective, seed, luck, chaos, share):
    plot, moves = generate(TOWN, objective, seed).plot, moves_of(objective, seed, luck, chaos)
    moves = moves[: int(share * (len(moves) - 1))]
    shown, history = all_that_is_shown(objective, plot, moves)
    other = with_other_secrets(objective, seed, plot, history, random.Random(luck))
    assert all_that_is_shown(objective, other, moves)[0] == shown


@settings(max_examples=20)
@given(seed=GAMES["seed"], luck=GAMES["luck"])
def test_a_player_who_hears_no_testimony_is_sent_the_same_whoever_is_guilty(seed, luck):
    def sent(contact):
        game = Solo(rules="intrigue", objective=MYSTERY, seed=seed, contact=contact)
        shown = [game.opening(), game.view()]
        for move in moves:
            turn = game.play(*move)
            if game.over or "I saw" in turn["text"]:
                break
            shown += [turn["text"], turn["valid"], game.view(), game.lookups()]
        return shown

    moves = moves_of(MYSTERY, seed, luck, 1.0)
    assert sent("keeper") == sent("merchant") == sent("peasant")


@settings(max_examples=60)
@given(**GAMES)
def test_a_win_beats_any_loss_and_no_delay_adds_to_it(objective, seed, luck, chaos):
    moves, par = moves_of(objective, seed, luck, chaos), generate(TOWN, objective, seed).par
    totals = []
    for delay in (0, 3):
        episode = Stage(objective, seed).episode
        for move in [(Action("look"), None)] * delay + moves:
            if not episode.ending:
                episode.play(*move)
        total = score(episode, par)["total"]
        assert total >= 3.8 if episode.success else total < 3
        totals.append(total if episode.success else None)
    assert None in totals or totals[0] >= totals[1]


@settings(max_examples=25)
@given(**GAMES)
def test_scores_ignore_the_judges_tone_and_intent(objective, seed, luck, chaos):
    moves = moves_of(objective, seed, luck, chaos)
    relabelled = [
        (action, signal and replace(signal, intent="threat", sentiment=-3)) for action, signal in moves
    ]
    assert recorded(objective, seed, relabelled).end == recorded(objective, seed, moves).end
