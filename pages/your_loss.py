from lossviz.hosts.streamlit.page import show
from lossviz.lessons.your_loss.words import LESSON

show(LESSON)
