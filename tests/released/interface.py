"""Describe the public Python names, and say where they no longer serve an older description.

Run in a release's checkout, this prints the description that `interface.json` keeps:

    PYTHONPATH=. .venv/bin/python LATER/tests/released/interface.py
"""

import dataclasses
import inspect
import json
import os
import pkgutil
from enum import Enum
from importlib import import_module

import django
from django.apps import apps
from django.db.models import Model

POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
VARIADIC = ("VAR_POSITIONAL", "VAR_KEYWORD")


def public_names():
    """Each as `module:name`."""
    package = import_module("bugarchive")
    for found in pkgutil.walk_packages(package.__path__, "bugarchive."):
        if found.ispkg:
            names = getattr(import_module(found.name), "__all__", ())
            yield from (f"{found.name}:{name}" for name in names)
    for model in apps.get_models():
        yield f"{model._meta.app_config.name}.models:{model.__name__}"
    settings = import_module("bugarchive.settings")
    yield from (f"bugarchive.settings:{name}" for name in vars(settings) if name.isupper())


def describe(thing):
    """What a caller can rely on. A constant's value is left out, since a limit may be raised."""
    if inspect.isclass(thing):
        return _describe_class(thing)
    if inspect.isroutine(thing):
        return {"parameters": [_spell(p) for p in inspect.signature(thing).parameters.values()]}
    return {}


def _spell(parameter):
    default = [] if parameter.default is parameter.empty else [repr(parameter.default)]
    return " ".join([parameter.name, parameter.kind.name, *default])


def _describe_class(cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("bugarchive.")]
    names = sorted({name for base in ours for name in vars(base) if not name.startswith("_")})
    described = {}
    if issubclass(cls, Model):
        described["columns"] = {field.name: field.get_internal_type() for field in cls._meta.fields}
        # Django's own additions are no promise of ours.
        names = [name for name in names if not name.startswith(("get_", "Meta", "Multiple"))]
    elif issubclass(cls, Enum):
        described["members"] = {name: repr(each.value) for name, each in cls.__members__.items()}
    elif any("__init__" in vars(base) or "__new__" in vars(base) for base in ours):
        described["parameters"] = [_spell(p) for p in inspect.signature(cls).parameters.values()]
    if issubclass(cls, Exception):
        described["caught_as"] = {base.__name__: True for base in cls.__mro__[1:-2]}
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    attributes = {name: _describe_attribute(cls, name) for name in names}
    return described | {"attributes": attributes | {field.name: {} for field in fields}}


def _describe_attribute(cls, name):
    value = getattr(cls, name, None)
    is_method = inspect.isfunction(value) or inspect.ismethod(value)
    return describe(value) if is_method else {}


def breaks(old, new):
    """Each way in which a program written for the description `old` would fail on `new`."""
    for key, promised in old.items():
        if key not in new:
            yield f"{key} is gone"
        elif isinstance(promised, list):
            yield from _broken_calls(promised, new[key])
        elif isinstance(promised, dict):
            if not promised and "parameters" in new[key] and key != "attributes":
                yield f"{key} must now be called"
            yield from (f"{key}: {fault}" for fault in breaks(promised, new[key]))
        elif promised != new[key]:
            yield f"{key} was {promised} and is {new[key]}"


def _broken_calls(old, new):
    """New parameters may come after the old ones, if they are optional."""
    old, new = ({name: rest for name, *rest in (p.split(" ", 2) for p in ps)} for ps in (old, new))
    was, now = ([name for name in ps if ps[name][0] in POSITIONAL] for ps in (old, new))
    if now[: len(was)] != was:
        yield f"the positional parameters were {was} and are {now}"
    for name, kind_and_default in old.items():
        if new.get(name, [])[: len(kind_and_default)] != kind_and_default:
            yield f"the parameter {name} was {kind_and_default} and is {new.get(name)}"
    for name, (kind, *default) in new.items():
        if name not in old and not default and kind not in VARIADIC:
            yield f"the new parameter {name} has no default"


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "bugarchive.settings"
    django.setup()
    lines = (
        f"{json.dumps(name)}: {json.dumps(describe(pkgutil.resolve_name(name)))}"
        for name in sorted(set(public_names()))
    )
    print("{\n" + ",\n".join(lines) + "\n}")
