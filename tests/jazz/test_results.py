from jazz import BASELINES, RELEASED_METRICS, chord_scale_answer, parse_answer, render_chart, render_result


def test_notes_line_up_in_written_pitch(house, blues):
    answer = parse_answer("B D F# | E G# Bb", "Bb")
    text = render_result(blues, answer, house.baseline_scores(blues), "Bb")
    assert (
        """\
1. Bm7, bar 8: 2 of 4 notes in common
   The house soloist  .  D  F# A
   You                B  D  F# .
"""
        in text
    )
    assert text.count("You                rest") == 2
    assert all(name in text for name in [*RELEASED_METRICS, *BASELINES, "model-composed"])
    assert "behind likeliest" in text
    assert "Parker" not in text


def test_parker_is_named_and_a_perfect_answer_leads(omnibook):
    task = omnibook.tasks[0]
    text = render_result(task, task.target_sets, omnibook.baseline_scores(task))
    assert "\n   Parker  " in text
    assert "model-composed" not in text
    assert text.index("YOU") < text.index("likeliest")
    assert "ahead of likeliest" in text


def test_a_small_corpus_says_what_it_could_not_fit(house, blues):
    scores = {name: house.baseline_scores(blues)[name] for name in ("all-twelve", "chord-scale")}
    text = render_result(blues, parse_answer(chord_scale_answer(render_chart(blues))), scores)
    assert "level with chord-scale" in text
    assert "too small to fit random" in text
