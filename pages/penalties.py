from lossviz.hosts.streamlit.page import show
from lossviz.lessons.penalties.words import LESSON

show(LESSON)
