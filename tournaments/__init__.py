"""The app that stores what clubs do: their players, competitions, results and ratings."""
