"""Small archives and folders for tests."""

import io
import warnings
import zipfile


def zipped(files):
    """``files`` maps names to contents, or is a list of such pairs."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Duplicate name")
        for name, contents in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, contents)
    return buffer.getvalue()


def write_zip(path, files):
    path.write_bytes(zipped(files))
    return path


def write_folder(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return folder
