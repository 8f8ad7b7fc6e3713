"""What each shared order word does. A handler says what happened through its request, or raises a Refusal first."""

from importlib import import_module
from pkgutil import iter_modules

# Importing a module registers its handlers.
for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
