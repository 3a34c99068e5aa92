"""Settings as the command line takes them."""


def flags(*settings):
    """From "KEY=VALUE" strings and from dicts."""
    words = []
    for each in settings:
        texts = [each] if isinstance(each, str) else [f"{key}={each[key]}" for key in each]
        words += [word for text in texts for word in ("--set", text)]
    return words
