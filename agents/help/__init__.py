"""The help agent: what Legajo can do in this workspace, and how."""
