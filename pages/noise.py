from lossviz.hosts.streamlit.page import show
from lossviz.lessons.noise.words import LESSON

show(LESSON)
