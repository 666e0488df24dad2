"""The page's words and steps."""

from collections.abc import Callable
from dataclasses import replace

from lossviz.lessons.lesson import Details, Lesson
from lossviz.lessons.noise.picture import CROSSINGS, ESTIMATES, NOISE
from lossviz.scene import catalogue
from lossviz.scene.steps import Choose, Facts, Step, Topic

EXPLANATION = """
    Suppose that the chance of a residual r is proportional to **exp(−loss)**. The chances of all
    the residuals multiply, so their losses add: the fit with the least total loss is the one that
    makes the data most likely. That is **maximum likelihood**.

    So choosing a loss is stating a belief. MSE believes in [the **normal** bell](?share=0), in
    which a far point is all but impossible, and so it will bend a long way to avoid one. MAE
    believes in the sharp peak and long tails of the **Laplace**. Huber believes in [a normal centre
    with Laplace tails](?noise=heavy&loss=huber). Tukey's loss is bounded, so its exp(−loss) has no
    finite area: it is a useful rule, but [**no density**](?loss=tukey).

    One sample may be luck, so each loss also guesses the centre of 2,000 samples. Its best guess is
    the mean, the median or Huber's estimate. The cards give each one's typical error, as a root
    mean square: **lower is better**. Its square, times the sample's size n, is what theory predicts
    for large samples. When the belief is right, that loss wins. But the mean's lead on clean noise
    is small, and it is gone once about one reading in a hundred is contaminated.

    *Who wins at each share?* gives those variances, and **the δ with the best worst case**. The
    noise here has scale 1. With real data, δ and the densities scale with it.
"""

FORMULAS = (
    r"p(r) \propto e^{-\text{loss}(r)}",
    r"\text{Huber's } \delta: \ \frac{2\varphi(\delta)}{\delta} - 2\Phi(-\delta) = "
    r"\frac{\varepsilon}{1 - \varepsilon}",
)


def _winner(name: str) -> Callable[[Facts], bool]:
    return lambda facts: facts["winner"] == name


WINNER = Choose({label: _winner(name) for name, label in ESTIMATES.items()})
ERRORS = (
    "In theory, the variances of the mean, Huber's estimate and the median stand as "
    "{exact[squared]:.2f} to {exact[huber]:.2f} to {exact[absolute]:.2f}."
)
STEPS = (
    Step(
        "share=0",
        "Take 50 readings whose noise follows the normal bell curve, and guess their true centre. "
        "Do that 2,000 times. Which kind of guess varies least?",
        WINNER,
        why=f"MSE, whose guess is the mean, is the best loss for normal noise. {ERRORS}",
        plot="spread",
        is_hidden=True,
    ),
    Step(
        "share=0",
        "Now let 5 readings in 100 be three times as noisy as the rest. Which kind of guess will "
        "vary least?",
        WINNER,
        do="Drag the share up to 5.",
        change="share=5",
        why=f"A few far points are enough to end the mean's lead. {ERRORS}",
    ),
    Step(
        "noise=normal&loss=absolute",
        "Laplace noise has a sharp peak and long tails, like the curve that MAE expects here. On "
        "such noise, which kind of guess will vary least?",
        WINNER,
        do="Choose Laplace noise.",
        change="noise=laplace",
        why=f"When a loss expects the right noise, its guess wins. {ERRORS}",
    ),
)

TOPIC = Topic(
    "Why squared?",
    "When is MSE the best loss that there is?",
    6,
    STEPS,
    "A loss is a belief about noise. MSE expects the normal bell, and MAE expects long tails. "
    "Huber loses little on the first, and gains much when a few points are far out.",
    EXPLANATION,
)

LESSON = Lesson(
    path="noise",
    title=TOPIC.title,
    lede="A loss is a belief about noise. MSE believes in the normal bell curve.",
    scene=replace(NOISE, topics=(TOPIC,)),
    formulas=lambda _: FORMULAS,
    details=(Details("Who wins at each share?", CROSSINGS),),
    losses=lambda settings: catalogue.by_title([settings["loss"]], settings),
)
