from lossviz.hosts.streamlit.page import show_overview
from lossviz.lessons.route import SUMMARY

show_overview(SUMMARY)
