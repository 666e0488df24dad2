"""The page's words, presets and questions."""

from collections.abc import Callable
from dataclasses import replace

from lossviz.lessons.lesson import Details, Facts, Lesson, Question
from lossviz.lessons.noise.picture import CROSSINGS, ESTIMATES, NOISE
from lossviz.scene import catalogue

EXPLANATION = """
    Suppose that the chance of a residual r is proportional to **exp(−loss)**. The chances of all
    the residuals multiply, so their losses add: the fit with the least total loss is the one that
    makes the data most likely. That is **maximum likelihood**.

    So choosing a loss is stating a belief. Squared loss believes in the **normal** bell, in which a
    far point is all but impossible, and so it will bend a long way to avoid one. Absolute loss
    believes in the sharp peak and long tails of the **Laplace**. Huber believes in a normal centre
    with Laplace tails. Tukey's loss is bounded, so its exp(−loss) has no finite area: it is a
    useful rule, but **no density**.

    One sample may be luck, so each loss also guesses the centre of 2,000 samples. Its best guess is
    the mean, the median or Huber's estimate. The cards give each one's typical error, as a root
    mean square: **lower is better**. Its square, times the sample's size n, is what theory predicts
    for large samples. When the belief is right, that loss wins. But the mean's lead on
    clean noise is small, and it is gone once about one reading in a hundred is contaminated.

    **Huber's own δ** has the best worst case, if that share of the readings could be anything at
    all. The noise here has scale 1. With real data, δ and the densities scale with it.
"""

FORMULAS = (
    r"p(r) \propto e^{-\text{loss}(r)}",
    r"\text{Huber's } \delta: \ \frac{2\varphi(\delta)}{\delta} - 2\Phi(-\delta) = "
    r"\frac{\varepsilon}{1 - \varepsilon}",
)
PRESETS = {
    "Squared believes in the bell": "share=0",
    "2% bad, and the mean loses": "share=2",
    "Absolute believes in Laplace": "noise=laplace&loss=absolute",
    "Huber expects a few far points": "noise=heavy&loss=huber",
    "Tukey is no density": "loss=tukey",
}


def _winner(name: str) -> Callable[[Facts], bool]:
    return lambda facts: facts["winner"] == name


OPTIONS = {label: _winner(name) for name, label in ESTIMATES.items()}

LESSON = Lesson(
    path="noise",
    group="Choosing a loss",
    menu="Why squared?",
    title="Why squared?",
    lede="A loss is a belief about noise. Squared loss believes in the normal bell.",
    scene=replace(NOISE, presets=PRESETS),
    questions=(
        Question(
            "The noise is exactly normal. Which estimate of the centre varies least?",
            "noise=normal",
            OPTIONS,
            "Squared loss's belief is right. Its variance × n is {exact[squared]:.2f}, beside "
            "Huber's {exact[huber]:.2f} and the median's {exact[absolute]:.2f}.",
        ),
        Question(
            "Now two readings in a hundred are three times as noisy. Which varies least?",
            "share=2",
            OPTIONS,
            "You could hardly see those in a histogram, but the mean's variance × n rises to "
            "{exact[squared]:.2f}, and Huber's only to {exact[huber]:.2f}.",
        ),
        Question(
            "The noise is Laplace: a sharp peak and long tails. Which varies least?",
            "noise=laplace&loss=absolute",
            OPTIONS,
            "That is what absolute loss believes. The median's variance × n is "
            "{exact[absolute]:.0f}, and the mean's is {exact[squared]:.0f}.",
        ),
    ),
    explanation=EXPLANATION,
    formulas=lambda _: FORMULAS,
    details=(Details("Who wins at each share?", CROSSINGS, is_open=True),),
    losses=lambda settings: catalogue.by_title([settings["loss"]], settings),
)
