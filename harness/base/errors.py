"""The two ways in which something can be other than a number."""


class HarnessError(Exception):
    """A fault that the user can mend. The message is one line: the place, the cause, the remedy."""


class Undefined(Exception):
    """A value that does not exist, with the reason.

    A metric returns one in place of a number, or raises one to say the same of all its numbers.
    """
