"""An exception for each status of the library. Each is also the built-in kind that fits it."""


class Error(Exception):
    """Any failure that the library reports."""

    status = 0


class ArgumentError(Error, ValueError):
    """A wrong size, a closed handle, or values that cannot be used."""

    status = 1


class OptionError(Error, ValueError):
    """An unknown option, or a value out of its range."""

    status = 2


class FileError(Error, OSError):
    """The system could not read or write a file."""

    status = 3


class FormatError(Error, ValueError):
    """A file is damaged, ambiguous or over a stated limit."""

    status = 4


class OutOfMemoryError(Error, MemoryError):
    """Memory or threads ran out."""

    status = 5


class NumericError(Error, ArithmeticError):
    """A computation diverged."""

    status = 6


class CancelledError(Error):
    """Context.cancel was called."""

    status = 7


class UnsupportedError(Error, NotImplementedError):
    """This build or this processor lacks the feature."""

    status = 8


BY_STATUS = {kind.status: kind for kind in Error.__subclasses__()}
