"""A stand-in for Celery's broker."""

from collections import deque

from allfours.celery import app


class HeldTasks:
    """Holds queued tasks, so that a test decides when each runs, or that it is lost or repeated."""

    def __init__(self):
        self.waiting = deque()

    def send(self, name, arguments, countdown=None, **options):
        self.waiting.append((name, arguments, countdown))

    def run(self, only=None, times=1):
        """Run the waiting tasks, and any that they queue, until none is left. `only` lists the names to run."""
        while task := next((task for task in self.waiting if only is None or task[0] in only), None):
            self.waiting.remove(task)
            for _ in range(times):
                self.call(*task[:2])

    def call(self, name, arguments):
        app.tasks[name](*arguments)

    def lose(self):
        self.waiting.clear()

    def sweep(self):
        """Run every periodic task once, and then whatever is waiting."""
        self.waiting.extend((task, (), None) for task in app.conf.beat_schedule)
        self.run()
