"""Running calls in parallel, to test races."""

import threading

from django.db import connection


def run_concurrently(*calls):
    """Run calls at the same instant, each on its own connection. Return what each returned or raised."""
    outcomes, barrier = [None] * len(calls), threading.Barrier(len(calls))

    def run(index, call):
        try:
            connection.ensure_connection()
            barrier.wait()
            outcomes[index] = call()
        except Exception as error:
            outcomes[index] = error
        finally:
            connection.close()

    threads = [threading.Thread(target=run, args=numbered) for numbered in enumerate(calls)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return outcomes
