"""Bytes to text, whichever editor or system saved them."""

# Given every code page to choose from, the library takes a short Western file for Korean. So it
# chooses among these, and the one that a coding line names. Latin-1 can read any bytes at all.
ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb2312", "cp1252", "latin_1")
ANY_MESS = 1000.0  # Code is no prose: however untidy it looks, the best reading is wanted.


def decode(data: bytes) -> str:
    """Text with plain line ends, and no mark at its start or its end."""
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    encodings = [*ENCODINGS, any_specified_encoding(data) or "utf_8"]
    text = str(from_bytes(data, cp_isolation=encodings, threshold=ANY_MESS).best())
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
