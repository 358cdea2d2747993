# `paravec study FILE` uses this profile. The settings follow from the file's size.
demo_size: 2400
