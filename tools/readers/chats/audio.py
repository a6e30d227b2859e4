"""Recordings, transcribed on this machine by a Whisper model."""

import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tools.messages import Text
from tools.readers import progress
from tools.readers.chats.captions import transcript
from tools.readers.material import Material
from tools.readers.options import DEFAULT_WHISPER, MAX_AUDIO_HOURS, ReadOptions, Unreadable
from tools.readers.reading import errors_named_after
from tools.remedies import for_admins

_RATE = 16_000
_STRETCH = 30 * _RATE  # What Whisper hears at once.
_BREATH = _RATE // 10
_SILENCE = 100  # Of 32,768. Given silence, Whisper makes words up.
# Playlists are left out, since they would have ffmpeg open other files.
_CONTAINERS = "wav,mp3,ogg,flac,aac,mov,matroska,amr,asf,aiff"
_MODEL = threading.Lock()


def read_audio(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    material = transcript(name, _cues(data, options.whisper_model), options)
    material.notices.append(
        Text("It was transcribed automatically, so check names and figures against the recording.")
    )
    return [material]


def transcribe(data: bytes, model: str = DEFAULT_WHISPER) -> str:
    """What a recording says. Empty if it is silent."""
    with errors_named_after(Text("The recording")):
        return " ".join(text for _, _, text in _cues(data, model))


def _cues(data: bytes, model: str) -> Iterator[tuple[str, None, str]]:
    for offset, samples in _stretches(_samples(data)):
        if np.abs(samples.astype(np.int32)).max() < _SILENCE:
            continue
        # On noise Whisper can repeat itself for ever, and nobody says ten tokens a second.
        decoding = {"num_beams": 1, "max_new_tokens": 16 + 10 * len(samples) // _RATE}
        with _MODEL, progress.waiting():
            sound = samples.astype(np.float32) / 32768
            heard = _whisper(model)(sound, return_timestamps=True, generate_kwargs=decoding)
        for chunk in heard["chunks"]:
            minutes, seconds = divmod(offset / _RATE + (chunk["timestamp"][0] or 0), 60)
            yield f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}", None, chunk["text"].strip()


def _samples(data: bytes) -> NDArray[np.int16]:
    if shutil.which("ffmpeg") is None:
        raise Unreadable(
            "is audio, and reading that needs ffmpeg.", remedy=for_admins("Install it and try again.")
        )
    longest = MAX_AUDIO_HOURS * 3600
    with tempfile.TemporaryDirectory() as folder:
        # Not through a pipe: phones put a recording's index at its end.
        (path := Path(folder, "recording")).write_bytes(data)
        source = ["-protocol_whitelist", "file", "-format_whitelist", _CONTAINERS, "-i", str(path)]
        target = ["-t", str(longest + 1), "-vn", "-ac", "1", "-ar", str(_RATE), "-f", "s16le", "-"]
        decoded = subprocess.run(["ffmpeg", "-nostdin", *source, *target], capture_output=True, check=False)
    if decoded.returncode:
        raise Unreadable("is damaged, or is not audio. Save it as MP3 or WAV and try again.")
    samples = np.frombuffer(decoded.stdout, np.int16)
    if len(samples) > longest * _RATE:
        raise Unreadable(
            "is longer than {max_audio_hours} hours. Split it and add the parts.",
            max_audio_hours=MAX_AUDIO_HOURS,
        )
    return samples


def _stretches(samples: NDArray[np.int16]) -> Iterator[tuple[int, NDArray[np.int16]]]:
    """Stretches of up to 30 seconds, each with its offset.

    Each is cut at the quietest moment of its last five seconds, so that no word is split.
    """
    start = 0
    while start < len(samples):
        end = start + _STRETCH
        if end < len(samples):
            last = samples[end - 50 * _BREATH : end].astype(np.float32).reshape(50, _BREATH)
            end -= (49 - int(np.abs(last).mean(axis=1).argmin())) * _BREATH
        yield start, samples[start:end]
        start = end


@lru_cache(maxsize=1)
def _whisper(model: str) -> Any:
    from transformers import pipeline

    try:
        whisper = pipeline("automatic-speech-recognition", model=model)
    except OSError as error:
        raise Unreadable(
            "needs the speech model {model}, which could not be loaded.",
            remedy=for_admins(
                "Connect once to download it, or set LEGAJO_WHISPER_MODEL to a folder that holds one."
            ),
            model=model,
        ) from error
    # Among a hundred languages, Whisper takes a short question in Spanish for one of the others.
    config = whisper.model.generation_config
    if getattr(config, "is_multilingual", False):
        config.lang_to_id = {language: config.lang_to_id[language] for language in ("<|es|>", "<|en|>")}
    return whisper
