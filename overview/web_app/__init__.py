"""What makes the site a web app that can be installed: its manifest, its service worker and its offline page."""
