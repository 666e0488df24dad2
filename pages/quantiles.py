from lossviz.hosts.streamlit.page import show
from lossviz.lessons.quantiles.words import LESSON

show(LESSON)
