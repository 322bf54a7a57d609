"""Tournament day: the desk, the table queue, private links, the scorepad, the big screen and paper."""
