"""What a form's questions mean, and what each student answered."""
