from lossviz.hosts.streamlit.page import show
from lossviz.lessons.rare_class.words import LESSON

show(LESSON)
