"""Competitions, from entries and the draw to standings and a champion."""
