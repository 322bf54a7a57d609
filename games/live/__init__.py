"""A table's WebSocket: its consumer, the messages that clients send, presence and chat."""
