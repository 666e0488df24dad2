"""The page's words and steps."""

from dataclasses import replace

from lossviz.lessons.lesson import Lesson
from lossviz.lessons.rare_class.model import cut_of
from lossviz.lessons.rare_class.picture import RARE_CLASS
from lossviz.scene.steps import Choose, Estimate, Step, Topic
from lossviz.training.logistic import fit_logistic

EXPLANATION = """
    One patient in twenty is ill. A test's score is normal, with a standard deviation of 1, around 0
    for the well and around 2 for the ill. A model turns each score into a probability p of illness,
    and is the exact minimum of cross-entropy. The **confusion matrix** counts what it gets right
    and wrong. The heights of the points only keep them apart.

    Say that a missed case costs as much as c false alarms. Acting on a patient then costs 1 − p on
    average, and not acting costs c × p. So act when **p is above 1 / (1 + c)**. That is quantile
    loss again: with τ = c / (1 + c), you act if the τ-quantile of the outcome is “ill”.

    **Class weights** count each ill patient c times in the loss. That adds log c to the model's
    intercept, so acting at ½ gives [the same cut](?ratio=19&rule=weight). But the outputs are no
    longer probabilities. On [a sample](?ratio=19&rule=weight&data=sample), or with a wrong model,
    the two cuts differ a little. And no weight helps with
    [a sample in which nobody is ill](?data=sample&count=10).

    In scikit-learn, with `x` a column of scores and `ill` their labels:

    ```python
    from sklearn.linear_model import LogisticRegression

    plain = LogisticRegression(alpha=0).fit(x, ill)  # No penalty. Before 1.10: C=np.inf.
    act = plain.predict_proba(x)[:, 1] > 1 / (1 + c)
    weighted = LogisticRegression(alpha=0, class_weight={0: 1, 1: c}).fit(x, ill)
    ```

    In PyTorch, the weighted loss is:

    ```python
    import torch

    loss = torch.nn.BCEWithLogitsLoss(pos_weight=torch.tensor(c))
    ```

    **This assumes** that the model's probabilities are right, that the share who are ill stays as
    it was in training, and that you can put a price on each mistake.
"""

FORMULAS = (
    r"\text{Cost} = c \times \text{missed} + \text{false alarms}",
    r"\text{Act if } p > \frac{1}{1 + c}",
    r"\text{Weighted loss} = -c\,y \log p - (1 - y) \log(1 - p)",
)

STEPS = (
    Step(
        "ratio=1&rule=nobody",
        "One patient in twenty is ill. A lazy model ignores the test, and calls everybody well. "
        "What share of the patients does it get right?",
        Estimate(lambda f: 100 * f["accuracy"], within=0, unit="%"),
        why="It is {accuracy:.0%} accurate, and finds none of the ill. When a class is rare, "
        "accuracy says little. Count the two kinds of mistake apart.",
        is_hidden=True,
        plot="matrix",
    ),
    Step(
        "ratio=1",
        "A model turns each test score into a chance of illness. If both mistakes cost the same, "
        "you call a patient ill above a chance of ½. And if a miss costs 19 false alarms?",
        Choose(
            {
                "Above 1 in 20": lambda f: f["threshold"] < 0.1,
                "Still above 1 in 2": lambda f: 0.1 <= f["threshold"] < 0.9,
                "Above 19 in 20": lambda f: f["threshold"] >= 0.9,
            }
        ),
        do="Raise the cost of a missed case to 19.",
        change="ratio=19",
        why="At this threshold, 1 / (1 + 19), one miss costs as much as its 19 false alarms. "
        "Quantile loss turns costs of 19 to 1 into τ = 0.95 in the same way. Accuracy falls to "
        "{accuracy:.0%}, and yet no cut is cheaper.",
    ),
    Step(
        "ratio=1&rule=weight",
        "That threshold put the cut at a test score of 1. Another way is to keep the threshold at "
        "½, but to count each ill patient 19 times in the loss. Where is the cut then?",
        Choose(
            {
                "Lower": lambda f: f["cut"] < 0.99,
                "Also at 1": lambda f: abs(f["cut"] - 1) <= 0.01,
                "Higher": lambda f: f["cut"] > 1.01,
            }
        ),
        do="Raise the weight to 19.",
        change="ratio=19",
        why="The cut is at {cut:.2f} again. The weights have raised every chance, so that ½ now "
        "means what 1 in 20 did.",
    ),
    Step(
        "ratio=1&rule=weight",
        "With no weights, the model's chances average 5%, which is the share who are ill. What do "
        "they average with the ill counted 19 times?",
        Choose(
            {
                "Still 5%": lambda f: f["output"] < 0.06,
                "About 25%": lambda f: 0.06 <= f["output"] < 0.6,
                "About 95%": lambda f: f["output"] >= 0.6,
            }
        ),
        do="Raise the weight to 19.",
        change="ratio=19",
        why="They average {output:.0%}, though only {share:.0%} are ill. So they are no longer "
        "probabilities, and must not be told to a patient as her chance.",
        plot="output",
    ),
)

TOPIC = Topic(
    "A rare class",
    "What if the class that matters is rare, and costly to miss?",
    6,
    STEPS,
    "Do not judge by accuracy. Train on plain cross-entropy, and act above 1 / (1 + c), where a "
    "miss costs c false alarms. Class weights move the cut too, but spoil the probabilities.",
    EXPLANATION,
)

LESSON = Lesson(
    path="rare-class",
    title=TOPIC.title,
    lede="One patient in twenty is ill. What a missed case costs decides where to draw the line.",
    scene=replace(RARE_CLASS, topics=(TOPIC,)),
    losses=lambda _: {},
    formulas=lambda _: FORMULAS,
    source=lambda _: [cut_of, fit_logistic],
)
