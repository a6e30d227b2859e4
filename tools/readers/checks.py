"""The checks of `legajo doctor` on OCR, audio transcription and LlamaParse."""

import shutil

from tools.checks import Check
from tools.messages import Text, joined
from tools.readers.images.ocr import LANGUAGES, installed_languages
from tools.readers.reading import has_llamaparse
from tools.settings import Settings

OCR, AUDIO = Text("OCR"), Text("Audio")
LLAMAPARSE = Text("LlamaParse")


def checks(settings: Settings) -> list[Check]:
    found = [_ocr(), _audio(settings.whisper_model)]
    if settings.llama_cloud_api_key:
        found.append(_llamaparse(settings.llama_cloud_base_url))
    return found


def _llamaparse(url: str) -> Check:
    if not has_llamaparse():
        return Check(
            LLAMAPARSE,
            False,
            Text(
                "A key is set, but Legajo's llamaparse extra is not installed.",
                cli="A key is set, but its extra is missing. In Legajo's folder: pip install '.[llamaparse]'",
            ),
        )
    detail = Text("A key is set. It is used only when chosen.")
    sends = Text(
        "The documents for which it is chosen on the command line, to {url}",
        cli="The documents that you add with --parser llamaparse, to {url}",
        url=url,
    )
    return Check(LLAMAPARSE, True, detail, sends)


def _ocr() -> Check:
    if missing := [language for language in LANGUAGES if language not in installed_languages()]:
        conjunction = Text(" and ")
        return Check(
            OCR,
            False,
            Text(
                "To read scans, install Tesseract with its languages {languages}.",
                languages=joined(conjunction, missing),
            ),
        )
    return Check(
        OCR,
        True,
        Text("Tesseract reads scans in Spanish and English."),
    )


def _audio(model: str) -> Check:
    if shutil.which("ffmpeg") is None:
        return Check(
            AUDIO,
            False,
            Text("To transcribe recordings, install ffmpeg."),
        )
    return Check(
        AUDIO,
        True,
        Text("Recordings are transcribed on this machine by {model}, fetched on first use.", model=model),
    )
