"""Citations: numbering them, showing their passages, and checking what a model says of them."""
