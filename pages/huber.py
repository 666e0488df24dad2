from lossviz.hosts.streamlit.page import show
from lossviz.lessons.huber.words import LESSON

show(LESSON)
