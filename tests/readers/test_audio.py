import io
import shutil
import subprocess
import wave

import pytest

from tests.support.files import read_one, text_of
from tests.support.servers import install
from tools.errors import LegajoError
from tools.readers.chats.audio import transcribe
from tools.readers.checks import checks

MODEL = "openai/whisper-base"


@pytest.fixture(scope="module")
def programs():
    for name in ("ffmpeg", "espeak-ng"):
        if shutil.which(name) is None:
            install(name)


def speech(text, voice):
    command = ["espeak-ng", "-v", voice, "-s", "135", "--stdout", text]
    return subprocess.run(command, capture_output=True, check=True).stdout


@pytest.mark.full
def test_a_voice_note_becomes_a_dated_conversation(programs):
    late = ["ffmpeg", "-i", "-", "-af", "adelay=40000", "-c:a", "libopus", "-f", "ogg", "-"]
    spoken = speech("The meeting with the client is on Tuesday morning.", "en-us")
    note = subprocess.run(late, input=spoken, capture_output=True, check=True).stdout
    chat = read_one("PTT-20240313-WA0001.opus", note, whisper_model=MODEL)

    assert "tuesday" in text_of(chat).lower()
    assert str(chat.date.day) == "2024-03-13"
    assert "00:00:25" < chat.messages[0].moment < "00:00:42"


@pytest.mark.full
def test_a_question_in_spanish_stays_in_spanish_and_silence_says_nothing(programs):
    with wave.open(silence := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(bytes(32_000))

    question = speech("Buenos días. Quiero saber cuándo termina el contrato de alquiler.", "es")
    assert "contrato" in transcribe(question, MODEL).lower()
    assert transcribe(silence.getvalue(), MODEL) == ""
    with pytest.raises(LegajoError, match="The recording is damaged"):
        transcribe(b"not sound", MODEL)


def test_without_ffmpeg_the_error_and_the_doctor_both_say_so(monkeypatch, settings):
    assert {check.name: check.ok for check in checks(settings)}["OCR"]
    monkeypatch.setenv("PATH", "")

    assert not {check.name: check.ok for check in checks(settings)}["Audio"]
    with pytest.raises(LegajoError, match=r"a\.mp3 is audio, and reading that needs ffmpeg"):
        read_one("a.mp3", b"ID3")
