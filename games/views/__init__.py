"""The pages of live play. They are thin: the logic is one level up."""
