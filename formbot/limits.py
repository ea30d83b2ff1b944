"""The largest input that formbot takes."""

MAX_STUDENTS = 10_000
MAX_COLUMNS = 500
MAX_PROJECTS = 1_000
MAX_BYTES = 50 * 1024 * 1024
