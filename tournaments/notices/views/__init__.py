"""The pages for a user's notice settings."""
