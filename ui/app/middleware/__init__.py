"""What every request and socket message passes before Streamlit."""
