"""The page's words and steps."""

from dataclasses import replace

from lossviz.lessons.lesson import Details, Lesson
from lossviz.lessons.your_loss.picture import CODE, YOUR_LOSS
from lossviz.scene import catalogue
from lossviz.scene.steps import Choose, Facts, Step, Topic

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

HER_LOSS = ("by", "formula", "k", "pulls", "lr")


def _is_solved(facts: Facts) -> bool:
    return facts["solved"]


STEPS = (
    Step(
        "k=2",
        "With k = 2, the loss |r|^k is MSE but for its scale. What will four outliers do to its "
        "fit at k = 4?",
        Choose(
            {
                "Pull it further": lambda f: f["distance"] > f["rival"]["distance"],
                "Pull it less": lambda f: f["distance"] < f["rival"]["distance"],
            }
        ),
        do="Raise k to 4.",
        change="k=4",
        why="The higher the power, the more the largest misses matter. The fit ends "
        "{distance:.0f}° from the true curve, and MSE's {rival[distance]:.1f}°.",
        plot="fit",
    ),
    Step(
        "challenge=spikes&k=2",
        "Invent a loss that ignores the outliers.",
        None,
        do="Change k or the formula, until your fit is within 0.3° of the true curve.",
        change="k=1",
        why="The way is a pull that stops growing. Far points then count for no more than "
        "near ones.",
        goal=_is_solved,
        controls=HER_LOSS,
        plot="fit",
    ),
    Step(
        "challenge=ninety&formula=k|r| if r < 0 else |r|&k=1",
        "Invent a loss whose curve has about 90% of the points under it.",
        None,
        do="Change what a prediction that is too low costs.",
        change="k=9",
        why="Costs of about 9 to 1 do it. That is quantile loss, with τ = 0.9.",
        goal=_is_solved,
        controls=HER_LOSS,
        plot="fit",
    ),
    Step(
        "challenge=huber&by=hand&beside=huber",
        "Rebuild Huber loss by hand.",
        None,
        do="Drag the rings of your gradient onto Huber's.",
        change="pulls=-1_-1_-1_-1_-0.3_0.3_1_1_1_1",
        why="The gradient is all that training sees. Cap it, and the penalty turns from a parabola "
        "into a straight line by itself.",
        goal=_is_solved,
        controls=HER_LOSS,
    ),
    Step(
        "challenge=dqn&formula=min(r^2, 1)&beside=huber",
        "min(r², 1) wants a fine curve, but training on it never moves. Mend it.",
        None,
        do="Type a loss that pulls on every miss, but never harder than 1.",
        change="formula=log(cosh(r))",
        why="A capped penalty is flat far out, so it has no gradient to follow. Cap the gradient "
        "instead, as Huber does.",
        goal=_is_solved,
        controls=HER_LOSS,
        plot="run",
    ),
)

TOPIC = Topic(
    "Invent a loss",
    "Can you write a loss that does what you want?",
    12,
    STEPS,
    "Design the gradient: how hard each size of miss should pull. A loss must want the right "
    "curve, and it must have a slope that leads there.",
    EXPLANATION,
)

LESSON = Lesson(
    path="your-loss",
    title=TOPIC.title,
    lede="Say what a miss costs. See what your loss wants, and whether it can be trained.",
    scene=replace(YOUR_LOSS, topics=(TOPIC,)),
    details=(Details("Your loss as code", CODE, is_open=True),),
    losses=lambda settings: catalogue.by_title([settings["beside"]], settings),
)
