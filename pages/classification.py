from lossviz.hosts.streamlit.page import show
from lossviz.lessons.classification.words import LESSON

show(LESSON)
