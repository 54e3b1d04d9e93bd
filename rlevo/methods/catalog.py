"""The built-in methods, and the kinds of policy that they save."""

from rlevo.discovery import submodules
from rlevo.methods.contract import Method
from rlevo.store.policies import PolicyFile

_FAMILIES = submodules("rlevo.methods.families")

METHODS: dict[str, Method] = {
    name: method for module in _FAMILIES for name, method in module.METHODS.items()
}
# Per kind: its file, and the module that has `frozen_player(file, port)` and
# `policy_spaces(file)`, which gives the sizes of its observations and actions.
POLICY_KINDS: dict[str, tuple[type[PolicyFile], str]] = {
    name: kind for module in _FAMILIES for name, kind in getattr(module, "POLICY_KINDS", {}).items()
}
