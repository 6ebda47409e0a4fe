"""Words with some letters hidden, as in `aw*ul` and `b@d`."""

import re

from restyle.text.lexicon import Lexicon

_STANDS_FOR = {"*": ".", "#": ".", "@": "a", "$": "s", "!": "i", "0": "o", "1": "[il]", "3": "e", "4": "a"}
_MASKED = re.compile(
    r"(?<![\w@#$*./:=?&-])[a-z]++(?:(?>(?:[*#@$!0134]++[a-z]++)+)|\*{2,}+|\$\$)(?![\w@/]|\.\w)",
    re.IGNORECASE | re.ASCII,
)


def unmasked(text: str, lexicon: Lexicon) -> tuple[str, set[int]]:
    """The text with each word that can be only one, letter for letter; and where those left unread start."""
    unread: set[int] = set()

    def read(found: re.Match[str]) -> str:
        masked, is_sure = found[0], "*" in found[0]  # the other signs are also in names and codes
        pattern = "".join(_STANDS_FOR.get(sign, sign) for sign in masked.lower())
        fitting = [known for known in lexicon.shaped_like(masked.lower()) if re.fullmatch(pattern, known)]
        words = [known for known in fitting if known in lexicon.marked] or (fitting if is_sure else [])
        if len(words) != 1:
            if is_sure:
                unread.add(found.start())
            return masked
        word = words[0].upper() if masked.isupper() and len(masked.strip("*$")) > 1 else words[0]
        return masked[0] + word[1:]

    return _MASKED.sub(read, text), unread
