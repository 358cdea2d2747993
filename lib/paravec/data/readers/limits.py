"""The readers' errors, and the limits that keep a wrong or damaged file from exhausting memory."""

from paravec.storage.errors import BriefError

RECORD_BYTES = 64 * 2**20  # one line, cell or file that is a single text
FILE_BYTES = 8 * 2**30  # one file, unpacked: read_texts holds its texts in memory
LABEL_CHARACTERS = 1000
JSON_DEPTH = 100
EXPANSION_RATIO = 100  # unpacked over packed size; real text reaches about 5
EXPANSION_ALLOWANCE = 256 * 2**20  # any file may unpack to this much
CELLS = 200_000_000


class ReadError(BriefError, ValueError):
    """A file cannot be read as texts. The message names the cause and the cure."""


class EmptyError(ReadError):
    """A file has no rows, which is no fault in one part of many."""


def question(problem: str, first_rows: list[str], cure: str) -> ReadError:
    """For a file that could be read in several ways."""
    shown = "".join(f"\n    {row!r:.100}" for row in first_rows[:4])
    return ReadError(f"{problem}. It starts:{shown}\n{cure}")


def check_record(size: int) -> None:
    if size > RECORD_BYTES:
        raise ReadError(
            f"One record is over the limit of {RECORD_BYTES / 2**20:g} MiB. "
            "Split it into documents, one a line."
        )


def check_unpacked(size: int, packed: int) -> None:
    if size > max(EXPANSION_ALLOWANCE, EXPANSION_RATIO * packed):
        raise ReadError(
            f"It unpacks to over {EXPANSION_RATIO:,} times its size, which real text never does. "
            "If you trust it, unpack it yourself."
        )
    if size > FILE_BYTES:
        raise ReadError(
            f"It is over the limit of {FILE_BYTES / 2**30:g} GiB for texts held in memory. "
            "Give Corpus.from_texts its stream_texts(path), or a generator, instead."
        )


def check_cells(count: int) -> None:
    if count > CELLS:
        raise ReadError(f"It has over {CELLS:,} cells. Save only the columns that you need.")
