"""Errors that users can mend, and undefined values."""


class HarnessError(Exception):
    """A fault that the user can mend. The message is one line: the place, the cause, the remedy."""


class Undefined(Exception):
    """A value that does not exist, with the reason.

    A metric returns one in place of a number, or raises one to say the same of all its numbers.
    """


class NotApplicable(Undefined):
    """A value that makes no sense here, such as the loss of a control, which has no model."""
