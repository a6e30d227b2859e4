"""A mail or a document wrapped in its electronic signature (.p7m). The signature is not verified."""

from pathlib import PurePosixPath

from tools.readers.material import Material
from tools.readers.options import ReadOptions, Unreadable
from tools.readers.reading import read


def read_signed(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    """`lease.pdf.p7m` holds `lease.pdf`."""
    inner, content = PurePosixPath(name).stem, signed_content(data)
    materials = read(inner, content, options)
    for material in materials:
        material.file = material.file or (inner, content)
    return materials


def signed_content(data: bytes) -> bytes:
    from asn1crypto.cms import ContentInfo

    wrapper = ContentInfo.load(data)
    if wrapper["content_type"].native != "signed_data":
        raise Unreadable("is encrypted. Save a decrypted copy and add that.")
    return bytes(wrapper["content"]["encap_content_info"]["content"].native or b"")
