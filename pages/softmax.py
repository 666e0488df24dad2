from lossviz.hosts.streamlit.page import show
from lossviz.lessons.softmax.words import LESSON

show(LESSON)
