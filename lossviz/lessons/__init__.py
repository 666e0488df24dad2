"""The lessons, in order. Each folder holds one: its model, its picture and its words."""

from lossviz.lessons.best_guess.words import LESSON as BEST_GUESS
from lossviz.lessons.classification.words import LESSON as CLASSIFICATION
from lossviz.lessons.huber.words import LESSON as HUBER
from lossviz.lessons.landscape.words import LESSON as LANDSCAPE
from lossviz.lessons.noise.words import LESSON as NOISE
from lossviz.lessons.penalties.words import LESSON as PENALTIES
from lossviz.lessons.quantiles.words import LESSON as QUANTILES
from lossviz.lessons.rare_class.words import LESSON as RARE_CLASS
from lossviz.lessons.softmax.words import LESSON as SOFTMAX
from lossviz.lessons.training.words import LESSON as TRAINING
from lossviz.lessons.your_data.words import LESSON as YOUR_DATA
from lossviz.lessons.your_loss.words import LESSON as YOUR_LOSS

LESSONS = {
    lesson.scene.name: lesson
    for lesson in (
        *(PENALTIES, BEST_GUESS, HUBER, NOISE, QUANTILES),
        *(TRAINING, LANDSCAPE, CLASSIFICATION, SOFTMAX, RARE_CLASS, YOUR_LOSS, YOUR_DATA),
    )
}
SCENES = {
    scene.name: scene
    for lesson in LESSONS.values()
    for scene in (lesson.scene, *(each.scene for each in lesson.details))
}
