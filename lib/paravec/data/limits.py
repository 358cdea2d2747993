"""What a reader refuses, so that a wrong or damaged file cannot exhaust memory."""

RECORD_BYTES = 64 * 2**20  # one line, cell or member that is a single text
JSON_DEPTH = 100
EXPANSION_RATIO = 1000  # unpacked over packed size; real text reaches about 5
EXPANSION_ALLOWANCE = 256 * 2**20  # any file may unpack to this much
MEMBERS = 5_000_000
SHEET_CELLS = 100_000_000


class ReadError(ValueError):
    """A file cannot be read as texts. The message names the cause and the cure."""
