"""Content as version 1 of the records stores and hashes it, whatever fields are added to its models later."""

from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

# Each model's fields in version 1, by the model's name. Classic's and intrigue's namesakes share a row.
_FIELDS = {
    name: frozenset(fields.split())
    for name, fields in {
        "Content": "rooms items people",
        "Scenario": "version title patience rooms whereabouts items synonyms topics people objectives",
        "Room": "name description exits",
        "Item": "name room description use",
        "Topic": "name words secret trust line",
        "Misdeed": "name words tale",
        "Moods": "hostile shut wary guarded friendly warm",
        "Objective": "kind aim story turns patron inquiry misdeeds won lost",
        "Person": "name room aliases trust suspicion description moods topics called keepsake incorruptible "
        "voice reactions small_talk deflection hint thanks",
        "Voice": "greeting puzzled repeated delighted stung flattered unmoved cloyed alarmed withheld "
        "confiding ignorant asking content promised declined grateful unwanted pestered bribed affronted "
        "robbed shut pardoning pricing forgiving believing doubting vouching",
    }.items()
}


def version_1(value: Any) -> Any:
    """The content as plain data. A later field is left out while it has its default, so hashes stay."""
    if isinstance(value, BaseModel):
        released = _FIELDS.get(type(value).__name__, ())
        return {
            name: version_1(getattr(value, name))
            for name, field in type(value).model_fields.items()
            if name in released or getattr(value, name) != field.get_default(call_default_factory=True)
        }
    if isinstance(value, dict):
        return {key: version_1(item) for key, item in value.items()}
    return list(map(version_1, value)) if isinstance(value, list) else value


def version_1_json(content: BaseModel) -> str:
    return to_json(version_1(content)).decode()
