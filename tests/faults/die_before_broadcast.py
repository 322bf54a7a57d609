"""Runs a Python command line in which broadcasting a person's move kills the process, just after the move's commit."""

import os
import runpy
import signal
import sys

from core.sockets import layers
from core.sockets.redis_layer import RedisLayer


def die_at_a_move(publish):
    def publish_or_die(layer, broadcasts):
        if any('"move":2,' in message.get("shared", "") for _, message in broadcasts):
            os.kill(os.getpid(), signal.SIGKILL)
        publish(layer, broadcasts)

    return publish_or_die


if __name__ == "__main__":
    for layer_class in (layers.InProcessLayer, RedisLayer):
        layer_class.publish = die_at_a_move(layer_class.publish)
    sys.argv = sys.argv[2:]
    runpy.run_path(sys.argv[0], run_name="__main__")
