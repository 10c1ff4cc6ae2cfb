"""Turns a file's bytes into text."""

from collections.abc import Collection

from middleham.errors import BadInput

WINDOWS = "cp1252"
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


def decode(data: bytes, code_pages: Collection[str] = (), errors: str = "strict") -> str:
    """The text of UTF-8, of UTF-16 with a byte-order mark, or of any of `code_pages` as well.

    What is none of these raises `BadInput`, whose message lacks only the file's name.
    """
    try:
        if not code_pages:
            import webencodings

            return str(webencodings.decode(data, "utf-8", errors)[0])
        # A code page has no mark to know it by. chardet takes 0.1 s to load, which only such files pay.
        import chardet.registry

        allowed = [*_UNICODE, *filter(chardet.registry.lookup_encoding, code_pages)]
        found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=allowed, compat_names=False)
        if found["encoding"] is None:
            raise BadInput("it is not text")
        return data.decode(found["encoding"], errors)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        wanted = "UTF-16" if error.encoding.startswith("utf-16") else "UTF-8"
        raise BadInput(f"line {line} is not {wanted} text") from None
