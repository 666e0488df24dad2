"""The places where the panel runs: the Streamlit app, and the slides file."""
