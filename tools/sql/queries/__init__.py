"""SQL as text, and running it safely: parsed, admitted by the guard, and sent to a read-only connection."""
