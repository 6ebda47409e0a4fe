"""Options that several commands take."""

from enum import StrEnum


class Keeps(StrEnum):
    MEANING = "meaning"
    TOPIC = "topic"


KEEPS_HELP = "What a rewrite must keep: all of the meaning, or only the topic, as a change of sentiment does."
