"""What the site's host does: listing and suspending clubs and accounts, and writing the site's own pages."""
