from lossviz.hosts.streamlit.page import show
from lossviz.lessons.your_data.words import LESSON

show(LESSON)
