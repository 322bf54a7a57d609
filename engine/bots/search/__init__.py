"""Weighing a seat's choices by dealing the cards that it cannot see, many times, and playing each deal out."""
