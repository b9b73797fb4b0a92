"""Decides which function a call is of, and what each of its arguments stands for."""
