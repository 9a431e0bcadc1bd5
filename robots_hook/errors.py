"""The errors that users see, as one line and exit status 2."""


class CheckError(Exception):
    """The check could not be done. The message names the input and the remedy."""


class LimitError(CheckError):
    """An input is past one of the limits in `limits.py`."""
