"""How splice decodes. Imports no torch."""

from restyle.models.settings import Settings


class Decoding(Settings):
    boldness: float  # a clause may be changed while the log-odds that it will do as it is are under this
