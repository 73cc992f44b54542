"""Text as integers, for tables and kernels: the same number for the same text, in any world or process."""

import hashlib
import re
from typing import Annotated

Symbol = Annotated[int, "symbol"]
"""A column that holds `symbol(text)`. Saves keep the text of each."""

NONE = 0
SHOT = 1 << 61
"""Plus its number, the symbol of a shot such as "s12". There are too many to remember their names."""
_HASHED = 1 << 62
_NUMBERED = re.compile(r"[es][1-9][0-9]{0,15}")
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
    if _NUMBERED.fullmatch(text):
        return int(text[1:]) + (SHOT if text[0] == "s" else 0)
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little") >> 2 | _HASHED


def text_of(code: int) -> str | None:
    if NONE < code < _HASHED:
        return f"s{code - SHOT}" if code > SHOT else f"e{code}"
    return _TEXTS[code]


def word_of(code: int) -> str:
    """`text_of` for a symbol that is never None."""
    return text_of(code) or ""


def is_known(code: int) -> bool:
    return NONE <= code < _HASHED or code in _TEXTS


def is_text(code: int) -> bool:
    """Whether it is neither None, an entity nor a shot."""
    return code >= _HASHED
