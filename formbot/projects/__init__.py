"""Capstones: matching students to projects."""
