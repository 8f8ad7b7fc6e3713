"""Names under [rules] in campaign.toml, which may be written in any language, as in a table."""

from collections.abc import Collection, Mapping
from typing import Any

from pydantic import BaseModel

from pbm.engine.parsing.vocabulary import Vocabulary
from pbm.engine.text import FoldedWords, folded_words


def with_ids(
    rules: Mapping[str, Any], model: type[BaseModel], vocabulary: Vocabulary, players: Collection[FoldedWords]
) -> dict[str, Any]:
    """A rule lists its domains as `names` in its field's `json_schema_extra`. The game judges what is left as typed.

    A name in several domains is taken in the last, unless it is itself an id.
    """

    def meant(value: Any, domains: list[str]) -> Any:
        if isinstance(value, list):
            return [meant(item, domains) for item in value]
        if not isinstance(value, str) or (typed := folded_words(value)) in players:
            return value
        exact = [key for domain in domains if (key := vocabulary.index(domain).get(typed))]
        found = [key for key in exact if folded_words(key) == typed][:1] or exact[-1:]
        found = found or [key for domain in domains for key in vocabulary.guesses(domain, typed)]
        return found[0] if len(set(found)) == 1 else value

    extras: dict[str, Any] = {key: field.json_schema_extra for key, field in model.model_fields.items()}
    domains = {key: extra.get("names", []) for key, extra in extras.items() if isinstance(extra, dict)}
    return {key: meant(value, domains.get(key, [])) for key, value in rules.items()}
