"""Start with `streamlit run app.py`."""

import streamlit as st

from lossviz import server
from lossviz.ui import STATIC


def main() -> None:
    st.set_page_config(page_icon=STATIC / "icon.svg", layout="wide")
    pages = [
        st.Page("pages/penalties.py", title="Penalties"),
        st.Page("pages/best_guess.py", title="Best guess", url_path="best-guess"),
        st.Page("pages/huber.py", title="Huber loss", default=True),
        st.Page("pages/training.py", title="Training"),
        st.Page("pages/quantiles.py", title="Quantiles"),
        st.Page("pages/classification.py", title="Classification"),
        st.Page("pages/your_data.py", title="Your data", url_path="your-data"),
    ]
    st.navigation(pages, position="top").run()


# Given a file name instead of a function, Streamlit would open deep links without this file.
app = st.App(main, routes=server.routes(), middleware=server.MIDDLEWARE, lifespan=server.lifespan)
