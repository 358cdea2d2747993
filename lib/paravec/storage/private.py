"""The one kind of folder that may hold a user's texts and words."""

from pathlib import Path

from paravec.storage.files import write_text, writing

PRIVATE = "private"


def private_folder(parent: Path) -> Path:
    """Make `parent`/private, which only its owner can open, and which git ignores anywhere."""
    folder = parent / PRIVATE
    with writing(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (folder / ".gitignore").exists():
        write_text(folder / ".gitignore", "*\n")
    return folder
