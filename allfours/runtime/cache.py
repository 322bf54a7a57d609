"""The production cache. It holds the counts of the rate limits and the workers' signs of life."""

import json
import logging
from collections.abc import Callable
from functools import cache
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache, RedisCacheClient
from redis import DataError, RedisError

from core import service_errors

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 3


class JsonSerializer:
    """Django's own uses pickle, with which anyone who can write to Redis can run code in the site."""

    def dumps(self, obj: object) -> bytes:
        return json.dumps(obj).encode()

    def loads(self, data: Any) -> Any:
        try:
            return json.loads(data)
        except ValueError as error:
            raise DataError("it holds a value that is not JSON") from error


@cache
def _client(url: str) -> RedisCacheClient:
    """One a process. Django makes a cache for each request, and each would open a connection of its own."""
    return RedisCacheClient(
        [url], JsonSerializer, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS
    )


def _or_in_this_process(name: str) -> Callable[..., Any]:
    def method(self: "RedisWithFallbackCache", *args: Any, **kwargs: Any) -> Any:
        if not service_errors.should_skip_redis():
            try:
                return getattr(RedisCache, name)(self, *args, **kwargs)
            except RedisError as error:
                if not service_errors.log_if_service_error(error):
                    logger.warning("Redis refused to keep a count: %s", error)
        return getattr(self.own, name)(*args, **kwargs)

    return method


class RedisWithFallbackCache(RedisCache):
    """While Redis is away each process counts for itself, so the site neither fails nor loses its limits."""

    def __init__(self, url: str, params: dict[str, Any]) -> None:
        super().__init__(url, params)
        self._cache, self.own = _client(url), LocMemCache(url, params)

    add = _or_in_this_process("add")
    get = _or_in_this_process("get")
    get_many = _or_in_this_process("get_many")
    set = _or_in_this_process("set")
    set_many = _or_in_this_process("set_many")
    incr = _or_in_this_process("incr")
    _delete = _or_in_this_process("delete")

    def delete(self, key: Any, version: int | None = None) -> bool:
        """Delete from both places. A full Redis refuses to store a lock, but is happy to delete one."""
        return bool(self.own.delete(key, version) | self._delete(key, version))
