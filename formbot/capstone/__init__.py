"""Allocating students to projects."""
