"""The checks of `legajo doctor` on OCR, audio transcription and LlamaParse."""

import shutil

from tools.checks import Check
from tools.messages import Text, joined
from tools.readers.images.ocr import LANGUAGES, installed_languages
from tools.readers.reading import has_llamaparse
from tools.settings import Settings

OCR, AUDIO = Text(es="OCR", en="OCR"), Text(es="Audio", en="Audio")
LLAMAPARSE = Text(es="LlamaParse", en="LlamaParse")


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
                es="Tiene clave, pero falta instalar el extra llamaparse de Legajo.",
                en="A key is set, but Legajo's llamaparse extra is not installed.",
                cli="A key is set, but its extra is missing. In Legajo's folder: pip install '.[llamaparse]'",
            ),
        )
    detail = Text(
        es="Tiene clave. Solo se usa cuando se elige.", en="A key is set. It is used only when chosen."
    )
    sends = Text(
        es=f"Los documentos para los que se elija en la línea de órdenes, a {url}",
        en=f"The documents for which it is chosen on the command line, to {url}",
        cli=f"The documents that you add with --parser llamaparse, to {url}",
    )
    return Check(LLAMAPARSE, True, detail, sends)


def _ocr() -> Check:
    if missing := [language for language in LANGUAGES if language not in installed_languages()]:
        conjunction = Text(es=" y ", en=" and ")
        return Check(
            OCR,
            False,
            Text(
                es="Para leer escaneos, instala Tesseract con sus idiomas {languages}.",
                en="To read scans, install Tesseract with its languages {languages}.",
                languages=joined(conjunction, missing),
            ),
        )
    return Check(
        OCR,
        True,
        Text(
            es="Tesseract lee escaneos en español e inglés.",
            en="Tesseract reads scans in Spanish and English.",
        ),
    )


def _audio(model: str) -> Check:
    if shutil.which("ffmpeg") is None:
        return Check(
            AUDIO,
            False,
            Text(
                es="Para transcribir grabaciones, instala ffmpeg.",
                en="To transcribe recordings, install ffmpeg.",
            ),
        )
    return Check(
        AUDIO,
        True,
        Text(
            es=f"Las grabaciones se transcriben en esta máquina con {model}, que se descarga al primer uso.",
            en=f"Recordings are transcribed on this machine by {model}, fetched on first use.",
        ),
    )
