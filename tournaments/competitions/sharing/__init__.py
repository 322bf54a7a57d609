"""Plain text about competitions, for chats and link previews."""
