"""The refusal of an action that the server could not store."""

from middleham.errors import MiddlehamError


class NotSaved(MiddlehamError):
    """The disk is full, or the database is out of reach. What was asked for has not been done."""

    code = "not_saved"

    def __init__(self, cause: str | None) -> None:
        super().__init__(
            f"The server can't save anything just now ({cause}), so that was not done. "
            "Nothing is lost: try again in a while."
        )
