"""Zip files whose bytes depend on their contents alone."""

import io
import zipfile
from collections.abc import Container, Mapping


def zipped(
    files: Mapping[str, bytes | str], *, compress: bool = True, programs: Container[str] = ()
) -> bytes:
    """A name that ends in a slash is a folder, and one among `programs` is executable."""
    buffer, method = io.BytesIO(), zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)  # which has a fixed date
            member.create_system = 3  # Unix, or the modes would be ignored
            mode = 0o40755 if member.is_dir() else 0o100755 if name in programs else 0o100644
            member.external_attr = mode << 16
            archive.writestr(member, content, method)
    return buffer.getvalue()
