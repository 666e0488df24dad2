"""The page's words and steps."""

import math
from dataclasses import replace

from lossviz.lessons.lesson import Lesson
from lossviz.lessons.softmax.picture import SOFTMAX
from lossviz.scene.steps import Choose, Step, Topic
from lossviz.training.multiclass import SoftmaxCrossEntropy, log_softmax

EXPLANATION = """
    A classifier gives each of K classes a raw score, called a **logit**. **Softmax** turns those
    into probabilities: it raises e to each, and divides by the total. Adding the same number to
    every logit changes nothing, so code subtracts the largest, and
    [even huge logits](?logits=1000_999_998) cannot overflow.

    **Cross-entropy** charges −log of the true class's probability. Its gradient in the logits is
    **p − one-hot**: the probabilities, less 1 for the true class. Those sum to zero, and none is
    larger than 1. Each arrow is a gradient with its sign turned, which is the way that descent
    pushes that logit. Play takes such steps, with a learning rate of 1.

    A **hard label** asks for a probability of exactly 1, which only an infinite logit gives.
    **Label smoothing** spreads a share ε of the target over all the classes, so that
    [descent can come to rest](?smoothing=0.1&step=300).

    PyTorch's loss applies softmax itself, so **hand it logits**. Given probabilities, it takes them
    for logits between 0 and 1, and its value cannot fall below log(e + K − 1) − 1. Both libraries
    count classes from 0:

    ```python
    import torch

    logits = torch.tensor([[2.0, 1.0, 0.0]])
    loss = torch.nn.functional.cross_entropy(logits, torch.tensor([0]), label_smoothing=0.0)
    ```

    scikit-learn's takes probabilities, and has no smoothing:

    ```python
    from scipy.special import softmax
    from sklearn.metrics import log_loss

    loss = log_loss([0], [softmax([2.0, 1.0, 0.0])], labels=[0, 1, 2])
    ```

    **This assumes** one example, whose logits are free to move. In a network they share weights
    with every other example's.
"""

FORMULAS = (
    r"p_i = \frac{e^{z_i}}{\sum_j e^{z_j}}",
    r"\text{target}_i = (1 - \varepsilon)\,\text{one-hot}_i + \frac{\varepsilon}{K}",
    r"\text{Loss} = -\sum_i \text{target}_i \log p_i",
    r"\frac{\partial\,\text{Loss}}{\partial z_i} = p_i - \text{target}_i",
)

STEPS = (
    Step(
        "",
        "A classifier gives each class a score, its logit, and softmax turns those into "
        "probabilities. If all three logits rise by 5, what does class 1's probability do?",
        Choose(
            {
                "It rises": lambda f: f["p"] > 0.67,
                "It stays at 0.665": lambda f: 0.66 <= f["p"] <= 0.67,
                "It falls towards ⅓": lambda f: f["p"] < 0.66,
            }
        ),
        do="Add 5 to every logit.",
        change="shift=5",
        why="It is still {p:.3f}, and the loss has not moved either. Only the differences between "
        "logits matter.",
    ),
    Step(
        "logits=0_0_0",
        "Before training, the logits are about equal. Cross-entropy is −ln of the true class's "
        "probability. With 3 classes, what loss should you expect at the start?",
        Choose(
            {
                "0": lambda f: f["loss"] == 0,
                "⅓": lambda f: math.isclose(f["loss"], 1 / 3),
                "ln 3, about 1.1": lambda f: math.isclose(f["loss"], math.log(3)),
            }
        ),
        why="Each class has ⅓, so the loss is ln 3 = {loss:.4f}. With K classes it is ln K. If a "
        "new model starts far above that, look for a bug.",
        is_hidden=True,
    ),
    Step(
        "",
        "Each arrow shows how hard descent pushes a logit. Suppose that the model is sure of the "
        "wrong class. How hard is the true class's logit pushed then?",
        Choose(
            {
                "Hardly at all": lambda f: abs(f["gradient"]) < 0.1,
                "With nearly 1": lambda f: 0.9 < abs(f["gradient"]) <= 1,
                "With far more than 1": lambda f: abs(f["gradient"]) > 1,
            }
        ),
        do="Drag the first bar down, until its probability is under 0.01.",
        change="logits=-4_1_0",
        goal=lambda f: f["p"] < 0.01,
        why="The push is the target, 1, minus the probability. So a confident mistake pulls "
        "hardest, but never with more than 1.",
    ),
    Step(
        "step=300",
        "After 300 steps, descent is still pushing, since its target of 1 needs an infinite logit. "
        "Label smoothing lowers that target a little. Where is descent after 300 steps then?",
        Choose(
            {
                "Still pushing": lambda f: abs(f["gradient"]) >= 1e-6,
                "At rest": lambda f: abs(f["gradient"]) < 1e-6,
            }
        ),
        do="Raise the label smoothing to 0.1.",
        change="smoothing=0.1",
        why="The 0.1 is shared among all three classes, so the target is 0.9 + 0.1 / 3 = {p:.4f}. "
        "A lead of {lead:.2f} reaches that, and there the push ends.",
    ),
    Step(
        "twice=1",
        "A common bug: the model ends in softmax, and the loss applies softmax again. Where is the "
        "loss after 300 steps?",
        Choose(
            {
                "Near 0, as usual": lambda f: f["loss"] < 0.1,
                "Stuck above 0.5": lambda f: 0.5 < f["loss"] < 1,
                "It grows without limit": lambda f: f["loss"] >= 1,
            }
        ),
        do="Press Play.",
        change="step=300",
        why="Probabilities differ by at most 1, so the second softmax always finds them unsure, "
        "and the loss cannot fall below {floor:.4f}. Hand the loss logits, and not probabilities.",
        is_hidden=True,
        plot="loss",
    ),
)

TOPIC = Topic(
    "Softmax",
    "How does cross-entropy train a model with many classes?",
    7,
    STEPS,
    "Give cross-entropy the logits. It starts near ln K, and pushes each logit by its target minus "
    "its probability. Label smoothing gives that push somewhere to stop.",
    EXPLANATION,
)

LESSON = Lesson(
    path="softmax",
    title=TOPIC.title,
    lede="Drag each class's score, or logit. Softmax turns them into probabilities.",
    scene=replace(SOFTMAX, topics=(TOPIC,)),
    losses=lambda _: {},
    formulas=lambda _: FORMULAS,
    source=lambda _: [log_softmax, SoftmaxCrossEntropy],
)
