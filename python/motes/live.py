"""Lists and dicts that are the value of a key, so that a change to one is a change to the key."""
from collections.abc import Callable
from typing import Any

_CHANGES = {
    list: "__setitem__ __delitem__ __iadd__ __imul__ append clear extend insert pop remove reverse sort",
    dict: "__setitem__ __delitem__ __ior__ clear pop popitem setdefault update",
}


def _live_class(plain: Any) -> Any:
    def through_the_key(name: str) -> Callable[..., Any]:
        def change(self: Any, *arguments: Any, **keys: Any) -> Any:
            value = plain(getattr(self._table, self._key))
            result = getattr(value, name)(*arguments, **keys)
            setattr(self._table, self._key, value)
            plain.clear(self)
            plain.__init__(self, getattr(self._table, self._key))
            return self if result is value else result
        return change

    methods = {name: through_the_key(name) for name in _CHANGES[plain].split()}
    return type(plain.__name__, (plain,), methods | {"__reduce_ex__": lambda self, _: (plain, (plain(self),))})


_CLASSES: dict[type, Any] = {plain: _live_class(plain) for plain in _CHANGES}


def live(value: Any, table: object, key: str) -> Any:
    """The value of `table.key`. A list or dict then sets that key whenever it changes; its copies are plain."""
    if type(value) in _CLASSES:
        value = _CLASSES[type(value)](value)
        value._table, value._key = table, key
    return value
