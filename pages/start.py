from lossviz.hosts.streamlit.page import show_overview
from lossviz.lessons.route import START

show_overview(START)
