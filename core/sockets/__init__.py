"""The plumbing of WebSockets: channel layers, worker threads and message limits."""
