"""Users' files. `read_texts`, `stream_texts` and `paravec predict` take the same steps, in order.

1. Files: `archives` undoes compression, and `folders` says which of many files hold texts.
2. Lines: `text_files` decodes the bytes.
3. Rows: `formats` hands the file to `delimited`, `json_records`, `workbooks` or `parquet_files`.
4. Header: `header_row` finds it, and marks the rows under it that are no records.
5. Columns: `columns` picks the texts and the labels, and `labels` unifies their spellings.

Each step acts on evidence. Without any, it names the argument that settles the matter.
"""
