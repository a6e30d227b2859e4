"""What `legajo doctor` says about reading."""

import shutil

from tools.checks import Check
from tools.readers.ocr import LANGUAGES, installed_languages
from tools.settings import Settings


def checks(settings: Settings) -> list[Check]:
    found = [_ocr(), _audio(settings.whisper_model)]
    if settings.llama_cloud_api_key:
        sends = f"The documents that you add with --parser llamaparse, to {settings.llama_cloud_base_url}"
        found.append(Check("LlamaParse", True, "A key is set. It is used only when chosen.", sends))
    return found


def _ocr() -> Check:
    missing = [language for language in LANGUAGES if language not in installed_languages()]
    if not missing:
        return Check("OCR", True, "Tesseract reads scans in Spanish and English.")
    return Check(
        "OCR", False, f"To read scans, install Tesseract with its languages {' and '.join(missing)}."
    )


def _audio(model: str) -> Check:
    if shutil.which("ffmpeg") is None:
        return Check("Audio", False, "To transcribe recordings, install ffmpeg.")
    return Check(
        "Audio", True, f"Recordings are transcribed on this machine by {model}, fetched on first use."
    )
