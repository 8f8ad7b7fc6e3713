"""Undo `format=flowed` wrapping (RFC 3676)."""


def unwrap(text: str, *, delete_space: bool) -> str:
    paragraphs: list[tuple[int, list[str]]] = []
    continues = False
    for line in text.split("\n"):
        unquoted = line.lstrip(">")
        depth = len(line) - len(unquoted)
        content = unquoted.removeprefix(" ")
        is_delimiter = content == "-- "
        if not (continues and content and not is_delimiter and paragraphs[-1][0] == depth):
            paragraphs.append((depth, []))
        continues = content.endswith(" ") and not is_delimiter and not content.isspace()
        paragraphs[-1][1].append(content[:-1] if continues and delete_space else content)
    return "\n".join((">" * depth + " " if depth else "") + "".join(pieces) for depth, pieces in paragraphs)
