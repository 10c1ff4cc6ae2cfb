"""`sleuth`'s kin: the house, which also looks for traces, and those that each lack one thing."""

from collections import Counter

from agents.inquest.culprit import RandomCulprit
from agents.inquest.notes import CONFESSION, NOTHING
from agents.inquest.sleuth import Sleuth
from agents.inquest.testimony import Assumptions

# A player who can't explain a kind of falsehood at least allows for more mistakes.
_SLACK = 0.1


class House(Sleuth):
    """In a duel it expects witnesses to have been got at, and shadows them."""

    def assumptions(self) -> Assumptions:
        return super().assumptions()._replace(expects_meddling=self.notes.is_duel)

    def questions(self, odds: dict[str, float]) -> dict[str, float]:
        questions, notes = super().questions(odds), self.notes
        for who in {who for (who, _), said in notes.said.items() if said == NOTHING} - {*notes.shadowed}:
            # A silent witness has been threatened, and so has something to tell, or is the culprit.
            questions[f"shadow {who}"] = 0.25 * (1 - max(odds.values())) + 1e-6 * ord(who[0])
        return questions


class RandomQuestions(Sleuth):
    def choose(self, questions: dict[str, float]) -> str:
        return self.dice.choice(list(questions))


class BlindToRumour(Sleuth):
    """It takes every statement to be at first hand."""

    def assumptions(self) -> Assumptions:
        self.notes.repeats = dict.fromkeys(self.notes.repeats, 0)
        return super().assumptions()._replace(slack=_SLACK)

    def questions(self, odds: dict[str, float]) -> dict[str, float]:
        return _without("press", super().questions(odds))


class BlindToTies(Sleuth):
    """It takes no witness to love or hate anyone."""

    def assumptions(self) -> Assumptions:
        return super().assumptions()._replace(tied=0, teller_tied=0, slack=_SLACK)

    def questions(self, odds: dict[str, float]) -> dict[str, float]:
        return _without("ties", super().questions(odds))


class AsksEveryone(Sleuth):
    """It opens in the same way every time, by hearing one witness on each suspect."""

    def choose(self, questions: dict[str, float]) -> str:
        heard = {about for _, about in self.notes.said}
        opening = {
            one: gain for one, gain in questions.items() if one[:3] == "ask" and one.split()[3] not in heard
        }
        return super().choose(opening or questions)


class NeverPromises(Sleuth):
    def questions(self, odds: dict[str, float]) -> dict[str, float]:
        return _without("promise", super().questions(odds))


class CountsAccusations(Sleuth):
    """It hears a witness on each suspect and then more on the most accused, whom it names."""

    def investigate(self) -> str:
        notes, accused, asked = self.notes, Counter[str](), Counter[str]()
        for (who, about), said in notes.said.items():
            asked[about] += 1
            accused[who if said == CONFESSION else about] += said in (notes.scene, CONFESSION)
        suspects = self.dice.sample(notes.suspects, len(notes.suspects))
        for about in sorted(
            suspects, key=lambda name: (asked[name] > 0, -(accused[name] + 1) / (asked[name] + 2))
        ):
            unheard = [who for who in notes.people[about].witnesses if (who, about) not in notes.said]
            if unheard and notes.questions_left:
                return f"ask {self.dice.choice(unheard)} about {about}"
        return f"verdict {max(suspects, key=lambda name: (accused[name], -asked[name]))} 50"


class RandomPlayer(Sleuth):
    """It asks at random, and names anyone at even odds. As the culprit it spends its favours at random."""

    culprit = RandomCulprit

    def investigate(self) -> str:
        notes, suspects = self.notes, self.notes.suspects
        while notes.questions_left:
            about = self.dice.choice(suspects)
            if (who := self.dice.choice(notes.people[about].witnesses), about) not in notes.said:
                return f"ask {who} about {about}"
        return f"verdict {self.dice.choice(suspects)} {100 / len(suspects):.2f}"


def _without(verb: str, questions: dict[str, float]) -> dict[str, float]:
    return {question: gain for question, gain in questions.items() if not question.startswith(verb)}
