from restyle.models.settings import Settings


class Decoding(Settings):
    """The teacher always gives its likeliest rewrite."""
