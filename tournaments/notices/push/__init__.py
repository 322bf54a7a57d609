"""Web push, which brings notices to the phones that have asked for them."""
