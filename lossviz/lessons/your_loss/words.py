"""The page's words, presets and questions."""

from dataclasses import replace

from lossviz.lessons.lesson import Details, Lesson, Question
from lossviz.lessons.your_loss.picture import CODE, YOUR_LOSS
from lossviz.scene import catalogue

CLIPPED = "formula=min(r^2, 1)&beside=huber"

EXPLANATION = """
    A loss is any rule that says what a miss costs. Type one as a formula in **r**, the prediction
    minus the observation, and press Enter. Under the box you see how it was read. One other letter,
    such as `k`, becomes a slider. Or choose *Dragging*, and shape the gradient: how hard a point
    pulls, at each size of miss.

    | Write | For example |
    |---|---|
    | Arithmetic, and powers | `r^2/2`, `2r^2`, `abs(r)^k` |
    | `abs`, `sqrt`, `exp`, `cosh`, `tanh`, `sin`, `cos`, `sign` | `sqrt(1 + r^2) - 1` |
    | `ln` or `log`, `log1p`, `log2`, `log10` | `ln(1 + r^2)` |
    | `min`, `max`, `clip` | `max(abs(r) - k, 0)` |
    | Comparisons, which give 1 or 0 | `r if r > 0 else -3r`, `(r > 0) * r^2`, `I(r > 0) r^2` |

    Two things can go wrong, and they are different. **The best curve found** is what your loss
    wants, as far as a search can tell: with several dips, it may have missed a lower one.
    **Training** starts from zero, 72° too low, and follows the gradient, with x rescaled. A loss
    that is flat far out may want a fine curve, and can never get there.

    That mistake has been made in earnest. The DQN paper of 2015 says to clip the error to ±1. It
    means the gradient, which is Huber's loss. Several public programs clipped the error and then
    squared it, which is `min(r^2, 1)`, so that their worst errors taught them nothing.
"""

PRESETS = {
    "Challenge: ignore the spikes": "challenge=spikes&k=2",
    "90% under the curve": "challenge=ninety&formula=k|r| if r < 0 else |r|&k=1",
    "Rebuild Huber": "challenge=huber&by=hand&beside=huber",
    "Why does min(r², 1) never learn?": f"challenge=dqn&{CLIPPED}",
}

LESSON = Lesson(
    path="your-loss",
    group="Your turn",
    menu="Invent a loss",
    title="Invent a loss",
    lede="Say what a miss costs. See what your loss wants, and whether it can be trained.",
    scene=replace(YOUR_LOSS, presets=PRESETS),
    questions=(
        Question(
            "A model trained on min(r², 1) never learns. Why not?",
            CLIPPED,
            {
                "That loss wants a bad curve": lambda f: f["distance"] > 1,
                "The steps are too large": lambda f: f["trained"] > 100,
                "Beyond ±1 its gradient is zero": lambda f: f["first_pull"] == 0,
            },
            "The best curve found for it is only {distance:.2f} from the truth, but training stays "
            "{trained:.0f} away. Clip the gradient instead, as Huber does.",
        ),
        Question(
            "Which fit do the spikes pull further: that of r⁴, or that of r²?",
            "k=4",
            {
                "r⁴": lambda f: f["distance"] > f["rival"]["distance"],
                "r²": lambda f: f["distance"] < f["rival"]["distance"],
            },
            "The higher the power, the more the largest misses matter. The fit ends "
            "{distance:.0f} from the truth, and squared loss's {rival[distance]:.1f}.",
        ),
    ),
    explanation=EXPLANATION,
    details=(Details("Your loss as code", CODE, is_open=True),),
    losses=lambda settings: catalogue.by_title([settings["beside"]], settings),
)
