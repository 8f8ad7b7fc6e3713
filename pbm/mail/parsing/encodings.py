"""Transfer encodings, undone leniently: damaged input yields what can be saved."""

import binascii
import re

_NOT_BASE64 = bytes(set(range(256)) - set(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="))
_PADDED_SOFT_BREAK = re.compile(rb"=[ \t]+\n")
_BASE64_RUN = re.compile(rb"[^=]{2,}")


def from_base64(data: bytes) -> bytes:
    # Some mailers pad every line, so padding does not mean the end.
    decoded = bytearray()
    for found in _BASE64_RUN.finditer(data.translate(None, _NOT_BASE64)):
        run = found[0]
        decoded += binascii.a2b_base64((run[:-1] if len(run) % 4 == 1 else run) + b"==")
    return bytes(decoded)


def from_quoted_printable(data: bytes, *, header: bool = False) -> bytes:
    return binascii.a2b_qp(_PADDED_SOFT_BREAK.sub(b"=\n", data), header=header)
