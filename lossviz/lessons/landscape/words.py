"""The page's words and steps."""

from dataclasses import replace

from lossviz.lessons.landscape.picture import LANDSCAPE
from lossviz.lessons.lesson import Lesson
from lossviz.scene import catalogue
from lossviz.scene.steps import Choose, Step, Topic
from lossviz.training.loop import gradient_descent

EXPLANATION = """
    A line is two numbers, so each line is one place on the map, and its mean loss is the height
    there. Contours join lines that are equally good. **Training is walking downhill.** Press
    anywhere on the map to start from there, drag the line by its rings, or drag a point and watch
    the ground move.

    **MSE makes a bowl.** It flattens towards the bottom, so the steps shrink by themselves, unless
    [the rate is too large](?loss=squared&lr=2.2&slope=0&height=-0.5). **MAE makes flat facets**,
    with a crease for each point. The slope never shrinks, so a fixed step never rests. **Huber**
    rounds the creases. **Tukey** has plateaus, and can have several basins, so where you start
    decides where you end.

    When x is far from zero, a change of slope can be undone by a change of intercept, and the bowl
    becomes a narrow valley. Its steep walls limit the rate, and its flat floor then takes thousands
    of steps. That is why the runs of *Learning rate* are unfinished until x is rescaled.

    **Mini-batches** find the slope from three points at a time, so they are cheap but noisy.
    [**Momentum**](?loss=squared&centre=0&lr=0.05&slope=2&height=1&optimiser=momentum) keeps 90% of
    its last step, and so gathers speed along a valley. **Adam** also divides each weight's step by
    its usual size.

    Huber caps each point's pull *before* averaging, which moves the bottom. Clipping the averaged
    gradient would only shorten the steps, and leave the bottom where MSE put it.
"""

VALLEY = "loss=squared&centre=0&lr=0.05&slope=2&height=1"
ENDING = Choose(
    {
        "It comes to rest at the bottom": lambda f: f["ending"] == "converged",
        "It keeps stepping across the bottom": lambda f: f["ending"] == "oscillating",
        "It diverges": lambda f: f["ending"] == "diverged",
    }
)
STEPS = (
    Step(
        "loss=squared&lr=0.6",
        "Each place on the map is one line, and a stronger colour is a lower loss. Descent "
        "walks down MSE's smooth bowl, and stops. What does it do on MAE?",
        ENDING,
        do="Under Loss, choose MAE.",
        change="loss=absolute",
        why="MAE's bottom is a corner, as steep there as anywhere, so the steps never shrink. The "
        "line keeps moving by {wobble:.2f}.",
    ),
    Step(
        VALLEY,
        "Here x is far from zero, so the bowl is a narrow valley, and descent crawls along it. "
        "What does it do at four times the learning rate?",
        ENDING,
        do="Raise the learning rate to 0.2.",
        change="lr=0.2",
        why="The valley's steep walls set the limit on the rate, however flat its floor is.",
    ),
    Step(
        VALLEY,
        "Keep the low rate, and subtract the mean from x instead. What does descent do then?",
        ENDING,
        do="Tick “Centre x first”.",
        change="centre=1",
        why="The valley becomes a round bowl again. The best line is the same, and only the way "
        "there has changed.",
    ),
    Step(
        "loss=tukey&lr=0.5&slope=-2.5&height=0.5",
        "Tukey's loss stops pulling altogether on far points. Descent on it comes to rest. Must it "
        "have found the best line?",
        Choose(
            {"Yes": lambda f: f["ending"] == "converged", "No": lambda f: f["ending"] == "stranded"}
        ),
        why="It rests in another hollow, at a loss of {last:.2f}. The best line found has "
        "{best:.2f}. MSE, MAE and Huber have no such traps.",
        is_hidden=True,
    ),
)

TOPIC = Topic(
    "The shape of the loss",
    "Why is one loss easier to train on than another?",
    7,
    STEPS,
    "Training walks downhill on the loss. Round bowls are easy. Corners keep it from resting, "
    "narrow valleys slow it, and a second hollow can trap it.",
    EXPLANATION,
)

LESSON = Lesson(
    path="landscape",
    title=TOPIC.title,
    lede="Every line is one place on a map, and training walks downhill.",
    scene=replace(LANDSCAPE, topics=(TOPIC,)),
    source=lambda _: (gradient_descent,),
    losses=lambda settings: catalogue.by_title([settings["loss"]], settings),
)
