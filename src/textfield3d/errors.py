"""The one exception and the one kind of warning that are meant for users."""


class UnfamiliarPromptWarning(UserWarning):
    """The prompt is far from what the model learned, so the result may well be something else."""


class TextField3DError(Exception):
    """A problem that the user can fix. Its message is one line that names the cause."""


def reason(error: BaseException) -> str:
    """What a library's exception says, on one line."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return " ".join(str(error).split())[:200] or type(error).__name__
