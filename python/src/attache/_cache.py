import threading
from collections import OrderedDict


class Cache:
    """A least-recently-used cache of strings, whose capacity is in characters."""

    def __init__(self, capacity: int) -> None:
        self._values: OrderedDict[str, str] = OrderedDict()
        self._capacity = self._room = capacity
        self._lock = threading.Lock()

    def get(self, key: str) -> str | None:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
            return self._values.get(key)

    def forget_all(self, prefix: str) -> None:
        with self._lock:
            for key in [key for key in self._values if key.startswith(prefix)]:
                self._room += len(key) + len(self._values.pop(key))

    def put(self, key: str, value: str) -> None:
        with self._lock:
            if key in self._values or len(key) + len(value) > self._capacity:
                return
            self._values[key] = value
            self._room -= len(key) + len(value)
            while self._room < 0:
                self._room += sum(map(len, self._values.popitem(last=False)))
