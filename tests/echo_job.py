"""A table job with no model, for tests of what happens around one. Run as a script, it takes an input and an output."""

import sys
import time
from dataclasses import dataclass

from polarqa.jobs.rewriting import RewriteJob


@dataclass(frozen=True, kw_only=True)
class EchoJob(RewriteJob):
    pause: float = 0

    def load(self):
        return lambda tasks: map(self.echo, tasks)

    def echo(self, task):
        time.sleep(self.pause)
        if "error" in task:
            return task
        said = " | ".join(task.get(field, "") for field in ("answer", "question", "context"))
        return {"statement": said, "polarity": "yes", "confidence": 0.9, "constraints": [{"met": True}], "problems": []}

    def signature(self):
        return repr(self)


if __name__ == "__main__":
    EchoJob(pause=0.002).run(*sys.argv[1:])
