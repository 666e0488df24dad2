from lossviz.hosts.streamlit.page import show
from lossviz.lessons.best_guess.words import LESSON

show(LESSON)
