"""The page's words and steps."""

from dataclasses import replace

from lossviz.lessons.lesson import Lesson
from lossviz.lessons.penalties.picture import PENALTIES
from lossviz.scene import catalogue
from lossviz.scene.steps import Choose, Estimate, Step, Topic

EXPLANATION = """
    A loss is a price list for mistakes. The **residual** r is the prediction minus what happened,
    so a positive r means too high. The **penalty** is the price of that residual, and a model's
    loss is its average penalty. The **gradient** is the penalty's slope: how hard that one mistake
    **pulls** on a model in training.

    **Mean squared error (MSE)** squares each miss, so it pulls harder the further it misses.
    lossviz halves it, to ½r², which changes no fit and makes the gradient simply r. **Mean absolute
    error (MAE)** charges the size of the miss, and always pulls equally hard. **Huber loss** does
    [the first up to δ and the second beyond](?error=-2&losses=squared,huber&delta=1&view=close).
    **Quantile loss**, or pinball loss,
    [charges the two sides differently](?error=10&losses=absolute,pinball&tau=0.9).

    Under *More choices*: threshold loss suits someone choosing a coat, who notices only a miss
    beyond w. Its [slope is zero](?error=-3.6&losses=threshold&view=close) on both sides of the
    jump, so gradient descent cannot train it. Log-cosh is a smooth Huber, expectile is MSE with
    unequal sides, and Tukey's and Barron's losses let
    [the pull of a huge miss fade away](?error=-10&losses=huber,tukey,barron).

    No data can say which price list is right. **Every page assumes** that the loss states what its
    user really cares about.
"""

READING = """
    - P. J. Huber, *Robust Estimation of a Location Parameter*, 1964, introduced Huber loss.
    - P. J. Huber and E. Ronchetti, *Robust Statistics*, 2nd edition, 2009.
    - T. Gneiting and A. Raftery, *Strictly Proper Scoring Rules, Prediction, and Estimation*,
      JASA, 2007.
    - C. Bishop, *Pattern Recognition and Machine Learning*, 2006, §1.5.5 and §4.3.2.
"""

STEPS = (
    Step(
        "error=1&losses=squared",
        "A forecast misses by 1°. Mean squared error (MSE) squares a miss. It is halved too, "
        "for a tidy slope, so its penalty is 0.5. How many times as large is it for a 10° miss?",
        Estimate(lambda f: f["ratios"]["squared"], within=0, unit="×"),
        do="Drag the slider up to 10.",
        change="error=10",
        why="10² is {ratios[squared]:.0f}, so under MSE one large miss outweighs many small ones.",
    ),
    Step(
        "error=1&losses=squared,absolute",
        "Mean absolute error (MAE) charges the size of the miss, with no square. Under MAE, how "
        "many times as large is the penalty for 10° as for 1°?",
        Estimate(lambda f: f["ratios"]["absolute"], within=0, unit="×"),
        do="Drag the slider up to 10, and watch the dotted line.",
        change="error=10",
        why="MAE's penalty is a V with straight sides, so a miss {ratios[absolute]:.0f} times as "
        "large costs {ratios[absolute]:.0f} times as much.",
    ),
    Step(
        "error=1&losses=squared,absolute&omit=cards",
        "A model, or forecasting rule, learns by lowering its penalty. The penalty's slope, called "
        "the gradient, is how hard a miss pulls on it. Whose pull grows with the miss?",
        Choose(
            {
                "Only MSE's": lambda f: f["pulls"]["squared"] > 1 >= f["pulls"]["absolute"],
                "Only MAE's": lambda f: f["pulls"]["absolute"] > 1 >= f["pulls"]["squared"],
                "Both": lambda f: min(f["pulls"].values()) > 1,
            }
        ),
        do="Drag the slider up to 10, and watch the Gradient plot.",
        change="error=10",
        why="At 10° MSE pulls with {pulls[squared]:g}, and MAE still with {pulls[absolute]:g}. So "
        "a model trained on MSE listens most to its worst misses.",
        is_hidden=True,
        plot="gradient",
    ),
    Step(
        "error=1&losses=squared,absolute,huber&delta=2&omit=cards",
        "MSE's slope is as large as the miss. Huber loss follows MSE up to a miss of δ (delta), "
        "here 2°, and then goes on in a straight line. What is Huber's slope at 10°?",
        Estimate(lambda f: f["pulls"]["huber"], within=0),
        do="Drag the slider up to 10, and watch the Gradient plot.",
        change="error=10",
        is_hidden=True,
        why="MSE's slope at 2° is {pulls[huber]:g}, and Huber keeps that for every larger miss. So "
        "its gradient, drawn here, first rises like MSE's and then stays flat like MAE's.",
        plot="gradient",
    ),
)

TOPIC = Topic(
    "What a mistake costs",
    "How much worse is a large miss than a small one?",
    5,
    STEPS,
    "A loss says what each mistake costs. MSE's pull grows with the miss, MAE's stays the same, "
    "and Huber's grows only as far as δ.",
    EXPLANATION,
    is_essential=True,
)

LESSON = Lesson(
    path="penalties",
    title=TOPIC.title,
    lede="A miss, or residual, is the prediction minus what happened. A loss gives it a penalty.",
    scene=replace(PENALTIES, topics=(TOPIC,)),
    losses=lambda settings: catalogue.by_title(settings["losses"], settings),
    reading=READING,
)
