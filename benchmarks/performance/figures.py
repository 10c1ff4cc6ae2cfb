"""A measured figure, and whether it meets its target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    @property
    def missed(self) -> bool:
        too_high = self.at_most is not None and self.value > self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)

    def __str__(self) -> str:
        value = f"{self.value:,.0f}" if self.value >= 100 or self.value % 1 == 0 else f"{self.value:.2f}"
        line = f"  {self.name:<58}{value:>8} {self.unit:<6}"
        for words, target in (("at most", self.at_most), ("at least", self.at_least)):
            if target is not None:
                line += f" {words} {target:g}: {'MISSED' if self.missed else 'met'}"
        return line.rstrip()
