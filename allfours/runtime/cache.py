"""The production cache, which uses Redis and falls back to local memory. It holds rate limits and heartbeats."""

import json
import logging
from collections.abc import Callable
from functools import cache
from typing import Any

from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import DataError, RedisError

from core import service_errors

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 3


class JsonSerializer:
    """Stores values as JSON. Django's default is pickle, which would let anyone who can write to Redis run code."""

    def dumps(self, obj: object) -> bytes:
        return json.dumps(obj).encode()

    def loads(self, data: Any) -> Any:
        try:
            return json.loads(data)
        except ValueError as error:
            raise DataError("it holds a value that is not JSON") from error


@cache
def _shared_redis_cache(url: str, key_prefix: str) -> RedisCache:
    """Return the process's one Redis cache. Django creates a cache for each request, and each would connect anew."""
    options = {
        "serializer": JsonSerializer,
        "socket_timeout": TIMEOUT_SECONDS,
        "socket_connect_timeout": TIMEOUT_SECONDS,
    }
    return RedisCache(url, {"KEY_PREFIX": key_prefix, "OPTIONS": options})


def _with_fallback(name: str) -> Callable[..., Any]:
    def method(self: "RedisWithFallbackCache", *args: Any, **kwargs: Any) -> Any:
        if not service_errors.should_skip_redis():
            try:
                return getattr(self.redis, name)(*args, **kwargs)
            except RedisError as error:
                if not service_errors.log_if_service_error(error):
                    logger.warning("Redis refused to keep a count: %s", error)
        return getattr(self.local, name)(*args, **kwargs)

    return method


class RedisWithFallbackCache(BaseCache):
    """Uses local memory while Redis is down, so that the site keeps working and still enforces its rate limits."""

    def __init__(self, url: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.redis, self.local = _shared_redis_cache(url, self.key_prefix), LocMemCache(url, params)

    add = _with_fallback("add")
    get = _with_fallback("get")
    get_many = _with_fallback("get_many")
    set = _with_fallback("set")
    set_many = _with_fallback("set_many")
    incr = _with_fallback("incr")
    clear = _with_fallback("clear")
    _delete = _with_fallback("delete")

    def touch(self, *args: Any, **kwargs: Any) -> bool:
        """Renew a lock in Redis alone. A sender that cannot do so must stop, or two might send the same notice."""
        return self.redis.touch(*args, **kwargs)

    def delete(self, key: Any, version: int | None = None) -> bool:
        """Delete from both places, because a full Redis refuses to store a key but still accepts its deletion."""
        return bool(self.local.delete(key, version) | self._delete(key, version))
