"""Headless Chromium on a local file, kept off the network, and driven through a pipe."""

import contextlib
import itertools
import json
import os
import subprocess
import time

import pytest
from programs import require

OPTIONS = ["--headless", "--no-sandbox", "--enable-unsafe-webgpu", "--remote-debugging-pipe"]
OPTIONS += ["--disable-background-networking", "--disable-component-update", "--no-first-run"]
OPTIONS += ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=900,860"]
OPTIONS += ["--disable-gpu-watchdog"]


class Page:
    """Speaks the DevTools protocol: JSON messages that end in a zero byte."""

    def __init__(self, process, url):
        self.process, self.numbers, self.session, self.unread = process, itertools.count(1), {}, b""
        target = self.send("Target.createTarget", url=url)
        self.session = self.send("Target.attachToTarget", **target, flatten=True)
        self.wait_until(f"location.href == {url!r} && document.readyState == 'complete'")

    def send(self, method, **parameters):
        request = {"id": next(self.numbers), "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            while b"\0" not in self.unread:
                chunk = os.read(self.process.stdout.fileno(), 1 << 20)
                assert chunk, "the browser has ended"
                self.unread += chunk
            message, _, self.unread = self.unread.partition(b"\0")
            if (reply := json.loads(message)).get("id") == request["id"]:
                return reply.get("result", reply)

    def evaluate(self, script):
        reply = self.send("Runtime.evaluate", expression=script, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply.get("result", {}).get("value")

    def wait_until(self, condition):
        deadline = time.monotonic() + 300
        while not self.evaluate(condition):
            assert time.monotonic() < deadline, self.evaluate("document.body.innerText")
            time.sleep(0.2)


@contextlib.contextmanager
def open_page(file):
    if os.name != "posix":
        pytest.skip("the browser is driven through POSIX pipes")
    browser = [require("chromium"), *OPTIONS, f"--user-data-dir={file.parent / 'profile'}"]
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *browser]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Page(process, file.as_uri())
        finally:
            process.terminate()
