"""Uncompressed ZIP archives with no dates in them, laid out as USDZ requires."""

import io
import struct
import zipfile

_ALIGNMENT = 64  # bytes; every file's data starts at a multiple
_HEADER_BYTES = 34  # of a ZIP entry with one extra field, less its name and that field's data
_PADDING_FIELD = 0x1986  # the id that USD's own writer gives it


def encode_zip(files: dict[str, bytes]) -> bytes:
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            padding = -(package.tell() + _HEADER_BYTES + len(name.encode())) % _ALIGNMENT
            entry.extra = struct.pack("<HH", _PADDING_FIELD, padding) + bytes(padding)
            archive.writestr(entry, data)
    return package.getvalue()
