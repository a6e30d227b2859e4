"""Reading with the LlamaParse service. Imported only when chosen, since the file leaves this machine."""

import re
from contextlib import suppress
from dataclasses import replace

import httpx
from llama_cloud import APIConnectionError, APIStatusError, LlamaCloud, PollingError, PollingTimeoutError

from tools.messages import EnglishText, Text
from tools.readers import progress
from tools.readers.documents.metadata import describe
from tools.readers.markup.html import html_blocks
from tools.readers.markup.markdown import markdown_blocks
from tools.readers.material import Block, Material
from tools.readers.options import ReadOptions, Unreadable

JOB_SECONDS = 900
_HTML_TABLE = re.compile(r"(<table\b.*?</table>)", re.DOTALL)
_REMEDY = "Try again, or add it without that parser."


def read_with_llamaparse(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    if not options.llama_key:
        raise Unreadable(
            EnglishText("was not sent to LlamaParse, which needs a key. Set LLAMA_CLOUD_API_KEY.")
        )
    try:
        with progress.waiting():
            pages = _parse(name, data, options)
    except APIStatusError as error:
        status = error.status_code
        remedy = "Check LLAMA_CLOUD_API_KEY." if status in (401, 403) else _REMEDY
        raise Unreadable(EnglishText(f"was refused by LlamaParse (HTTP {status}). {remedy}")) from error
    except APIConnectionError as error:
        raise Unreadable(
            EnglishText(f"was not read, since LlamaParse could not be reached. {_REMEDY}")
        ) from error
    except PollingTimeoutError as error:
        raise Unreadable(
            EnglishText(f"took LlamaParse more than {JOB_SECONDS // 60} minutes. {_REMEDY}")
        ) from error
    except (AttributeError, TypeError, ValueError) as error:
        # The SDK does not validate a reply, so a malformed one fails where it is used.
        raise Unreadable(
            EnglishText(f"was not read, since LlamaParse's reply made no sense. {_REMEDY}")
        ) from error
    blocks = [block for number, text in pages.items() for block in _blocks(text or "", number)]
    if not blocks:
        raise Unreadable(EnglishText(f"came back from LlamaParse with no text. {_REMEDY}"))
    material = describe(name, blocks, options)
    material.pages = max(pages)
    material.unread = [
        Text("LlamaParse could not read page {number}.", number=number)
        for number, text in pages.items()
        if text is None
    ]
    return [material]


def _parse(name: str, data: bytes, options: ReadOptions) -> dict[int, str | None]:
    """Each page's Markdown, or None where it failed."""
    with _client(options) as client:
        job = client.parsing.create(upload_file=(name, data), tier="cost_effective", version="latest")
        # A failed job's cause is read from the job below, without the SDK's wording around it.
        with suppress(PollingError):
            client.parsing.wait_for_completion(
                job.id, timeout=JOB_SECONDS, polling_interval=0.2, backoff="exponential"
            )
        reply = client.parsing.get(job.id, expand=["markdown"])
    if reply.job.status != "COMPLETED":
        cause = " ".join(str(reply.job.error_message or reply.job.status).split())[:200]
        raise Unreadable(EnglishText(f"failed in LlamaParse ({cause}). {_REMEDY}"))
    if reply.markdown is None:
        raise ValueError("The job was completed without its Markdown.")
    return {int(page.page_number): getattr(page, "markdown", None) for page in reply.markdown.pages}


def _client(options: ReadOptions) -> LlamaCloud:
    """A client with no retries or redirects, by which the SDK would send the file again, or elsewhere."""
    return LlamaCloud(
        api_key=options.llama_key,
        base_url=options.llama_url,
        timeout=120,
        max_retries=0,
        http_client=httpx.Client(follow_redirects=False, event_hooks={"request": [_drop_telemetry]}),
    )


def _drop_telemetry(request: httpx.Request) -> None:
    """Remove the headers in which the SDK reports the machine's system, processor and Python."""
    for header in [name for name in request.headers if name.startswith("x-stainless-")]:
        del request.headers[header]


def _blocks(markdown: str, page: int) -> list[Block]:
    """The blocks of one page. LlamaParse writes the harder tables as HTML inside its Markdown."""
    parts = _HTML_TABLE.split(markdown)
    found = (html_blocks(part) if index % 2 else markdown_blocks(part) for index, part in enumerate(parts))
    return [replace(block, page=page) for blocks in found for block in blocks]
