"""What the projector shows of a class's answers: bars, a strip of numbers, or a bundle of lines."""

from collections import Counter
from collections.abc import Sequence
from statistics import median, median_low

import numpy as np

from lossviz.checks import Floats
from lossviz.scene.controls import Json
from lossviz.scene.encoding import encode_plot
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.polls import ChoicePoll, LinePoll, NumberPoll, Poll
from lossviz.scene.text import counted, listed

Rounds = Sequence[Sequence[str]]  # The answers to each asking, from the first.
STYLES = ("earlier", "latest")
COLUMNS = 70  # Of the strip. Numbers that share one are piled up.
FENCE = 10  # In typical distances from the middle answer. Any further is pinned to the edge.


def results(poll: Poll, rounds: Rounds, is_revealed: bool) -> Json:
    """Of the last two rounds. Until `is_revealed`, nothing here depends on the right answer."""
    if not rounds:
        return {"sentence": f"Nobody answered. {poll.reveal().text if is_revealed else ''}".strip()}
    names = [f"Round {number}" for number in range(1, len(rounds) + 1)][-2:]
    rounds = rounds[-2:]
    shown: Json
    match poll:
        case ChoicePoll():
            shown = {"bars": _bars(poll.options, rounds, poll.right if is_revealed else "")}
        case NumberPoll():
            shown = {"strip": encode_plot(_strip(poll, rounds, names, is_revealed))}
        case LinePoll():
            shown = _bundles(poll, rounds, is_revealed)
    sentences = [_sentence(poll, answers, is_revealed) for answers in rounds]
    if len(rounds) > 1:
        sentences = [f"{name}: {text}" for name, text in zip(names, sentences, strict=True)]
    return {**shown, "sentence": "\n".join(sentences)}


def _sentence(poll: Poll, answers: Sequence[str], is_revealed: bool) -> str:
    count = counted(len(answers), "answer")
    if isinstance(poll, NumberPoll):
        count += f", with a median of {poll.spelled(median(map(poll.read, answers)))}"
    if is_revealed and isinstance(poll, LinePoll):
        votes = Counter(map(poll.nearest, answers))
        most = [label for label, each in votes.items() if each == max(votes.values())]
        if len(most) > 1:
            return f"{count}, with a tie between {listed(most)}."
        return f"{count}. {votes[most[0]] / len(answers):.0%} are nearest to the fit of {most[0]}."
    verdicts: list[bool | None] = [poll.mark(each).is_right for each in answers if is_revealed]
    if not verdicts or None in verdicts:
        return f"{count}."
    return f"{count}. {verdicts.count(True) / len(answers):.0%} right."


def _bars(labels: Sequence[str], rounds: Rounds, right: str = "") -> list[Json]:
    return [
        {
            "label": label,
            "is_right": label == right,
            "counts": [answers.count(label) for answers in rounds],
            "shares": [answers.count(label) / len(answers) for answers in rounds],
        }
        for label in labels
    ]


def _bundles(poll: LinePoll, rounds: Rounds, is_revealed: bool) -> Json:
    """Each line is its two heights, at the edges of the plot."""
    lines = [[poll.heights(each, (0, 1)).round(3).tolist() for each in texts] for texts in rounds]
    if not is_revealed:
        return {"bundles": lines}
    nearest = [[f"Nearest to {poll.nearest(each)}" for each in answers] for answers in rounds]
    return {"bundles": lines, "bars": _bars([f"Nearest to {each}" for each in poll.fits], nearest)}


def _strip(poll: NumberPoll, rounds: Rounds, names: Sequence[str], is_revealed: bool) -> Plot:
    numbers = [np.array([poll.read(each) for each in answers]) for answers in rounds]
    axis = _number_axis(np.concatenate(numbers), [poll.right] if is_revealed else [])
    plot = Plot("Your answers", axis, Axis("", 0, len(rounds), ticks=()))
    plot.description = "One dot for each answer."

    def beyond(value: float, _: float) -> str:
        return f"{poll.spelled(value)} →" if value > axis.high else f"← {poll.spelled(value)}"

    for row, (values, name) in enumerate(zip(numbers, names, strict=True)):
        style = STYLES[row - len(rounds)]
        floor = len(rounds) - row - 0.88  # The first round lies on top.
        heights = floor + 0.75 * _piled(axis, values)
        plot.dots(f"{style} big", values, heights, says=beyond)
        if len(rounds) > 1:
            plot.legend.append(("dots", f"{style} big", name))
    if is_revealed:
        plot.upright("right", poll.right, f"✓ {poll.spelled(poll.right)}")
    return plot


def _number_axis(values: Floats, also: list[float]) -> Axis:
    """It is set by the middle of the class, so no absurd answer can squeeze the rest together."""
    middle = median_low(values.tolist())
    spread = max(median_low(np.abs(values - middle).tolist()), abs(middle)) or 1
    shown = [*values[np.abs(values - middle) <= FENCE * spread], *also]
    margin = 0.06 * (max(shown) - min(shown)) or spread / 2
    return Axis("", float(min(shown) - margin), float(max(shown) + margin))


def _piled(axis: Axis, values: Floats) -> Floats:
    """Each one's height in its pile, where the tallest pile reaches 1, or less if it is short."""
    piles: Counter[int] = Counter()
    heights = []
    for column in np.rint(COLUMNS * axis.place(axis.clip(values))).tolist():
        heights.append(piles[column])
        piles[column] += 1
    return np.array(heights) / max(*heights, 4)
