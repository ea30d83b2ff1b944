"""What leaves the workbook: the students' copy and LMS files."""
