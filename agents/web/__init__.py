"""The web agent: quick answers, and reports that follow an outline."""
