from lossviz.hosts.streamlit.page import show
from lossviz.lessons.training.words import LESSON

show(LESSON)
