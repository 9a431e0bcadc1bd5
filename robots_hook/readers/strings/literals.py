"""A file's strings, comments and other words, found by a lexer that knows its language."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from robots_hook import limits
from robots_hook.readers import languages
from robots_hook.readers.marks import unknown

_WORD = re.compile(r"[$@]?\w+|[=!]==?|[-=|]>|[-+.:*<>]=|<<|<>|::|\.\.\.?|&&|\|\||\?[.?]|\S")


class Item(NamedTuple):
    """A word or a sign, a string, whose word is `"`, or a comment, whose word is empty."""

    word: str
    start: int
    stop: int
    content: str = ""  # of a string, as it is written
    offset: int = 0  # of that content
    is_raw: bool = False
    is_bytes: bool = False
    doubled: str = ""  # the signs that it reads as one where two stand together

    @property
    def name(self) -> str:
        return self.word.lstrip("$@") if re.match(r"[$@]?[^\W\d]", self.word) else ""


class Part(NamedTuple):
    """A stretch of a string's value, with where it is written."""

    text: str
    start: int
    stop: int


def lexed(text: str, language: str, at: int, end: int) -> Iterator[Item]:
    """The items in one span of a source."""
    for item in _yaml(text) if language == "yaml" else _strings(text, language, at, end):
        yield from (Item(word[0], *word.span()) for word in _WORD.finditer(text, at, item.start))
        yield item
        at = item.stop
    yield from (Item(word[0], *word.span()) for word in _WORD.finditer(text, at, end))


def _strings(text: str, language: str, offset: int, end: int) -> Iterator[Item]:
    """Join the lexer's tokens into whole strings, and give the comments between them."""
    from pygments.lexers import get_lexer_by_name

    # A configuration is lexed as shell. Lexers know no line end but `\n`.
    lexer = get_lexer_by_name("bash" if language in ("nginx", "caddy") else language)
    tokens = lexer.get_tokens_unprocessed(text[offset:end].replace("\r\n", "\n\n"))
    start, stop, depth, last = -1, 0, 0, ";"
    for at, kind, value in tokens:
        if not value:
            continue
        # A lexer takes any long string that starts a line for a docstring.
        kinds = set(kind)  # such as `Literal`, `String` and `Doc`
        is_doc = "Doc" in kinds and not (language == "python" and last in "([{,=+\\")
        is_comment = is_doc or "Regex" in kinds or ("Comment" in kinds and "Preproc" not in kinds)
        is_string = "String" in kinds and "Symbol" not in kinds and not is_comment
        # Some lexers give the code between two quotes, as in `"a $b"`, its own kinds.
        is_open = start >= 0 and (depth > 0 or not _is_closed(text, start, stop, language))
        is_another = language == "bash" and value[0] in "\"'" and len(value) > 1
        if start >= 0 and not is_open and (is_another or not is_string):
            yield _string(text, start, stop, language)
            start = -1
        if is_string or is_open:
            start, stop = offset + at if start < 0 else start, offset + at + len(value)
            if "Interpol" in kinds:
                depth = max(depth + {"{": 1, "}": -1}.get(value[-1], 0), 0)
        elif is_comment:
            yield Item("", offset + at, offset + at + len(value))
        last = last if is_comment else value.rstrip()[-1:] or last
    if start >= 0:
        yield _string(text, start, stop, language)


def _is_closed(text: str, start: int, stop: int, language: str) -> bool:
    quote = '"""' if text.startswith('"""', start, stop) else text[start]
    holds_code = quote[0] in '"`' or (quote == "'" and language == "dart")
    has_end = stop - start >= 2 * len(quote) and text.endswith(quote, start, stop)
    return has_end or not holds_code or stop - start > limits.STRING


def _string(text: str, start: int, stop: int, language: str) -> Item:
    """Take the delimiters off a string."""
    found = languages.STRING_OPENING.match(text, start, stop)
    if not found:
        # A heredoc. Ruby's lexer gives its body alone, and Terraform's starts at its name.
        is_named = language == "terraform"
        first = text.find("\n", start, stop) + 1 if is_named else start
        last, is_raw = text.rfind("\n", start, stop - 2) + 1, is_named
    elif found["end"]:
        first, last = found.end(), text.rfind(found["end"], start, stop)
        is_raw = found["heredoc"] == "'"
    elif found["percent"]:
        first, last, is_raw = found.end(), stop - 1, found["percent"] in ("%q", "~S")
    else:
        first, last = found.end(), text.rfind(quote := found["quote"], start, stop)
        is_raw = bool(re.search("[rR@]|~S", found["prefix"])) or (quote, language) == ("`", "go")
        is_raw |= len(quote) > 2 and language in ("csharp", "kotlin", "scala")
        # A shell's `printf` and `echo -e` read escapes themselves.
        is_printed = re.search(r"(?:printf|echo -\w*e\w*) +$", text[max(start - 12, 0) : start])
        is_raw |= quote == "'" and language in languages.RAW_IN_SINGLE_QUOTES and not is_printed
    is_bytes = text[start] in "bB" or language in ("php", "ruby", "go", "bash")
    doubled = _doubled_signs(text[max(start - 40, 0) : first], text[last : stop + 12], language)
    is_raw = is_raw or language == "caddy"
    return Item('"', start, stop, text[first:last], first, is_raw, is_bytes, doubled)


def _doubled_signs(before: str, after: str, language: str) -> str:
    """The signs that a string writes twice to mean one, from the code on each side of its text."""
    found = ""
    for signs, languages_with_it, opening, closing in languages.DOUBLED_SIGNS:
        is_of_language = not languages_with_it or language in languages_with_it
        if is_of_language and re.search(opening + r"\Z", before) and re.match(closing, after):
            found += signs
    return found


def _yaml(text: str) -> Iterator[Item]:
    """YAML's strings and comments. A script, and what follows an error, is lexed as shell."""
    import yaml

    at = 0
    try:
        for token in yaml.scan(text):
            if not isinstance(token, yaml.ScalarToken):
                continue
            assert token.start_mark and token.end_mark  # the scanner sets both
            start, stop = token.start_mark.index, token.end_mark.index
            yield from (
                Item("", *comment.span()) for comment in re.compile("#.*").finditer(text, at, start)
            )
            at, first = stop, text.find("\n", start, stop) + 1 if token.style == "|" else start
            if token.style in ('"', "'"):
                yield _string(text, start, stop, "toml")
            elif re.search(r"""(?i)(?:["']|<<.*\n)\s*user-agent *:""", token.value):
                yield from _strings(text, "bash", first, stop)
            elif token.style == "|":
                yield Item('"', start, stop, text[first:stop], first, is_raw=True)
    except yaml.YAMLError:
        yield from _strings(text, "bash", text.rfind("\n", 0, at) + 1, len(text))


def parts_of(string: Item, language: str) -> Iterator[Part]:
    """A string's value, with an unknown for each value that is put in. A line end is a part."""
    at, escape = string.offset, "" if string.is_raw else f"|({languages.ESCAPE})"
    line_end = languages.LINE_ENDS.get(language, r"\r?\n")
    pairs = "".join(f"{re.escape(sign * 2)}|" for sign in string.doubled)
    pattern = rf"(?s){pairs}{line_end}|({languages.PLACEHOLDER}){escape}"
    for found in re.finditer(pattern, string.content):
        start, stop = (string.offset + offset for offset in found.span())
        yield Part(string.content[at - string.offset : found.start()], at, start)
        value = unknown(found[1].strip("$#{} ") or "value") if found[1] else "\n"
        value = _unescaped(found[0], string, language) if found.lastindex == 2 else value
        if found[0][0] in string.doubled and found[0] == found[0][0] * 2:
            value = found[0][0]
        yield Part(value, start, stop)
        at = stop
    yield Part(string.content[at - string.offset :], at, string.offset + len(string.content))


def _unescaped(written: str, string: Item, language: str) -> str:
    numbers = [int(digits, 16) for digits in re.findall("[0-9a-fA-F]+", written[2:])]
    if numbers and written[1] == "x" and string.is_bytes:
        return bytes(numbers).decode("utf-8", "surrogateescape")
    if numbers:  # a character past U+FFFF may be written as two halves
        halves = "".join(map(chr, numbers)).encode("utf-16", "surrogatepass")
        return halves.decode("utf-16", "replace")
    escaped = "\"'\\$" if language in ("php", "bash") else "\"'\\"
    is_kept = language in languages.KEEP_UNKNOWN_ESCAPES and written[1] not in escaped
    return languages.ESCAPED.get(written[1:], written if is_kept else written[1:])
