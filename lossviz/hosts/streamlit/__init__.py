"""The Streamlit app, and the server that sends it frames."""
