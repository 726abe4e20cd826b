"""Write one file completely, or not at all."""

import secrets
import shutil
from pathlib import Path


def write_whole(path: Path, data: bytes, replace: bool = False) -> None:
    """Write the file. On any failure, such as a full disk, what was at ``path`` stays as it was.

    Unless ``replace`` is true, an existing file raises FileExistsError. Errors name ``path``.
    """
    target = draft = path.resolve()
    if replace and target.exists():
        draft = target.with_name(f".pyported-{secrets.token_hex(8)}")
    try:
        file = draft.open("xb")
        try:
            with file:
                file.write(data)
            if draft != target:
                shutil.copymode(target, draft)
                draft.replace(target)
        except BaseException:
            draft.unlink()
            raise
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
