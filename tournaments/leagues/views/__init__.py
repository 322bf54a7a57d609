"""The pages of leagues, seasons and series."""
