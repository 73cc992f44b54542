"""Text as integers, for tables and kernels: the same number for the same text, in any world or process."""

import hashlib
import re
from typing import Annotated

Symbol = Annotated[int, "symbol"]
"""A column that holds `symbol(text)`. Saves keep the text of each."""

NONE = 0
_HASHED = 1 << 62
_ENTITY = re.compile(r"e[1-9][0-9]{0,15}")
_TEXTS: dict[int, str | None] = {NONE: None}
_CODES: dict[str | None, int] = {None: NONE}


def symbol(text: str | None) -> int:
    """The number for a text, which `text_of` turns back. None is 0, and the entity "e12" is 12."""
    code = _CODES.get(text)
    if code is None:
        code = code_of(str(text))
        if code >= _HASHED:
            _CODES[text], _TEXTS[code] = code, text
    return code


def code_of(text: str) -> int:
    """`symbol` for a text that is only compared, and so need not be remembered."""
    if _ENTITY.fullmatch(text):
        return int(text[1:])
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little") >> 2 | _HASHED


def text_of(code: int) -> str | None:
    return f"e{code}" if NONE < code < _HASHED else _TEXTS[code]


def word_of(code: int) -> str:
    """`text_of` for a symbol that is never None."""
    return text_of(code) or ""


def is_known(code: int) -> bool:
    return NONE <= code < _HASHED or code in _TEXTS


def is_text(code: int) -> bool:
    """Whether it is neither None nor an entity."""
    return code >= _HASHED
