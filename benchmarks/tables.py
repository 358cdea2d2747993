"""Markdown tables, printed a row at a time as the measurements come."""


def heading(title: str, columns: str) -> None:
    """Start a table. `columns` has a bar between each two names."""
    print(f"\n### {title}\n\n| {columns} |\n" + "|---" * (columns.count("|") + 1) + "|")
