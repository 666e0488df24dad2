from lossviz.hosts.streamlit.page import show
from lossviz.lessons.landscape.words import LESSON

show(LESSON)
