"""Opening a PDF with PDFium, and fast bindings to the functions called for every letter or shape."""

import ctypes
import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tools.messages import figure
from tools.readers.options import MAX_PAGES, Unreadable

_PDFIUM = threading.RLock()  # The library is not thread-safe, even across documents.
# pypdfium2 warns about each form that also has an XFA copy, though its fields are read all the same.
logging.getLogger("pypdfium2").setLevel(logging.ERROR)


def _unchecked(function: Any) -> Any:
    """The function without ctypes' check of arguments, which takes as long as the call.

    It must be given only handles, integers and `byref`s.
    """
    bare: Any = ctypes.cast(function, ctypes.PYFUNCTYPE(function.restype))
    bare.argtypes = None
    return bare


character_box = _unchecked(raw.FPDFText_GetLooseCharBox)
page_object = _unchecked(raw.FPDFPage_GetObject)
object_type = _unchecked(raw.FPDFPageObj_GetType)
object_bounds = _unchecked(raw.FPDFPageObj_GetBounds)


@contextmanager
def opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    with _PDFIUM:
        try:
            document = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise Unreadable("is protected by a password. Save an unlocked copy and add that.") from error
            raise Unreadable("is damaged, or is not a PDF. Download or export it again.") from error
        with closing(document):
            if len(document) > MAX_PAGES:
                raise Unreadable(
                    "has more than {most} pages. Split it and add the parts.", most=figure(MAX_PAGES)
                )
            document.init_forms()
            yield document
