"""Albarracín & Reed, the invented firm that `legajo demo` opens."""
