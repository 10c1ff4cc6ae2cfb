"""Builders of small MusicXML scores and archives. A quarter note is two divisions."""

import io
import random
import zipfile


def _step(name, prefix=""):
    alter = name[1:].count("#") - name[1:].count("b")
    return f"<{prefix}step>{name[0]}</{prefix}step><{prefix}alter>{alter}</{prefix}alter>"


def note(name, duration=2, before="", after=""):
    length = f"<duration>{duration}</duration>" if duration else ""
    return f"<note>{before}<pitch>{_step(name[:-1])}<octave>{name[-1]}</octave></pitch>{length}{after}</note>"


def notes(names):
    return "".join(map(note, names.split()))


def harmony(root, kind="dominant", more="", text=""):
    return f'<harmony><root>{_step(root, "root-")}</root><kind text="{text}">{kind}</kind>{more}</harmony>'


def degree(value, alter, action):
    return (
        f"<degree><degree-value>{value}</degree-value><degree-alter>{alter}</degree-alter>"
        f"<degree-type>{action}</degree-type></degree>"
    )


def part(*bars, attributes="", first=1):
    opening = f"<attributes><divisions>2</divisions>{attributes}</attributes>"
    return "".join(
        f'<measure number="{first + index}">{"" if index else opening}{bar}</measure>'
        for index, bar in enumerate(bars)
    )


def score(*, title="Test", **parts):
    names = "".join(f'<score-part id="{name}"><part-name>{name}</part-name></score-part>' for name in parts)
    body = "".join(f'<part id="{name}">{bars}</part>' for name, bars in parts.items())
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f"<score-partwise><work><work-title>{title}</work-title></work>"
        f"<part-list>{names}</part-list>{body}</score-partwise>"
    )


def solo(seed, bars=24, title="Test"):
    """A score that gives a task for every twelve bars."""
    dice = random.Random(seed)
    scale = ["C4", "D4", "Eb4", "E4", "F4", "G4", "A4", "Bb4"]
    music = [harmony(dice.choice("CFG")) + notes(" ".join(dice.sample(scale, 4))) for _ in range(bars)]
    return score(title=title, Alto=part(*music))


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def mxl(text):
    container = '<container><rootfiles><rootfile full-path="music/score.xml"/></rootfiles></container>'
    return zipped({"META-INF/container.xml": container, "a-decoy.xml": "<other/>", "music/score.xml": text})


def write(folder, members):
    for name, data in members.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
    return folder
