from tests.support.scripted_model import scripted

__all__ = ["scripted"]
