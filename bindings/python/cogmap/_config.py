"""Options. The library resolves their names and checks their values."""

import os
import threading
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _raw as raw
from ._handle import Handle
from ._marshal import Path, text
from ._result import Result, result


def spell(value: Any) -> bytes:
    is_text = isinstance(value, str | os.PathLike)
    return text(value if is_text else str(np.asarray(value).tolist()))


class Config(Handle[raw.cogmap_config]):
    """Options by their full keys, from a YAML file or a mapping such as {"train.epochs": 10}.

    Every call that takes options also takes config=, and reads from it the keys that concern it.
    """

    def __init__(self, source: "Config | Mapping[str, Any] | Path | None" = None) -> None:
        self._lock = threading.RLock()
        if isinstance(source, Config):
            with source._lock:
                self._held = raw.cogmap_config_copy(source._open)
            return
        self._held = raw.cogmap_config_create()
        if isinstance(source, Mapping):
            for key, value in source.items():
                self[key] = value
        elif source is not None:
            raw.cogmap_config_load(self._held, text(source))

    def __setitem__(self, key: str, value: Any) -> None:
        with self._lock:
            raw.cogmap_config_set(self._open, text(key), spell(value))

    def __getitem__(self, key: str) -> str:
        """The text that an option was set to."""
        with self._lock:
            value = raw.cogmap_config_get(self._open, text(key))
        if value is None:
            raise KeyError(key)
        return os.fsdecode(value)

    def to_dict(self) -> dict[str, str]:
        """The options that are set."""
        keys = [name.removesuffix(".type") for name in self.describe() if name.endswith(".type")]
        with self._lock:
            return {key: self[key] for key in keys if raw.cogmap_config_get(self._open, text(key))}

    def describe(self) -> Result:
        """Every option's type, default, range and help, as in describe().train.epochs.help."""
        with self._lock:
            return result(raw.cogmap_config_describe(self._open))

    def __reduce__(self) -> tuple[Any, ...]:
        return Config, (self.to_dict(),)

    def _summary(self) -> str:
        return str(self.to_dict())


def resolve(reader: str, options: Mapping[str, Any]) -> Config:
    """A call's keyword arguments, among the options that it reads. None leaves the default."""
    config = Config(options.get("config"))
    for keyword, value in options.items():
        if keyword != "config" and value is not None:
            raw.cogmap_config_set_keyword(config._open, text(reader), text(keyword), spell(value))
    return config


def configure(reader: str, options: Mapping[str, Any]) -> raw.cogmap_config:
    return resolve(reader, options)._open
