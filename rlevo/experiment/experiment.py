"""An experiment: its file and those that it extends, from which conditions are resolved."""

import fnmatch
from collections.abc import Iterable
from typing import Any, get_args

from rlevo.domain import Domain
from rlevo.domains import DOMAINS
from rlevo.errors import RlevoError, nearest
from rlevo.experiment.condition import Condition, refuse_unread, resolve
from rlevo.experiment.file import load, method_layer, preset_layer, settings_layer
from rlevo.experiment.keys import Layer, all_keys
from rlevo.methods.catalog import METHODS
from rlevo.own.environment import GymDomain
from rlevo.own.finding import find_domain
from rlevo.settings import Origin, Preset, checked
from rlevo.store.policies import PolicyFile
from rlevo.store.records import About

PRESETS: tuple[Preset, ...] = get_args(Preset)
DEFAULT_RUNS = {"quick": 2, "standard": 6, "paper": 25}


class Experiment:
    def __init__(self, name: str) -> None:
        self.files = load(name)
        self.path, self.file = path, _ = list(self.files.items())[-1]
        self.domain = self._find_domain()
        self.name = path.stem
        if self.file.domain == name:
            self.name = name if self.domain is GymDomain else self.domain.name
        listed = [file.methods for file in self.files.values() if file.methods]
        if not listed:
            raise RlevoError(f"{path} names no method. Add a table such as [methods.neat].")
        self.methods = list(listed[-1])
        self._known = [*(name for methods in listed for name in methods), *METHODS]
        self._check_file()

    def about(self) -> About:
        inherited = {
            key: self._inherited(key) for key in ("metric", "unit", "score_unit", "x_axis")
        }
        return About(
            name=self.name,
            title=self.file.title or self.name,
            methods=self.methods,
            claims=self.file.claims,
            published=self.file.published,
            **inherited,
        )

    def runs(self, preset: Preset) -> int:
        tables = [file.presets[preset] for file in self.files.values() if preset in file.presets]
        return [DEFAULT_RUNS[preset], *(table.runs for table in tables if table.runs)][-1]

    def origin(self, key: str) -> Origin:
        """The origin given to `key` by the last file that names it, by its longest pattern."""
        matches = [
            (age, len(pattern), origin)
            for age, file in enumerate(self.files.values())
            for origin, patterns in file.origins.items()
            for pattern in patterns
            if fnmatch.fnmatchcase(key, pattern)
        ]
        return max(matches)[2] if matches else "ours"

    def chosen(self, methods: Iterable[str]) -> list[str]:
        """No methods means all of the experiment's."""
        return list(dict.fromkeys(self.method_named(name) for name in methods)) or self.methods

    def condition(self, method: str, preset: Preset, overrides: Iterable[Layer] = ()) -> Condition:
        lineage = self._lineage(method)
        built_in = METHODS[lineage[0]]
        files = self.files.items()
        layers = [settings_layer(path, file) for path, file in files]
        layers.append(Layer(lineage[0], built_in.bundle))
        layers += [method_layer(path, file, name) for name in lineage for path, file in files]
        for path, file in files:
            layers.append(preset_layer(path, file, preset))
            layers += [preset_layer(path, file, preset, name) for name in lineage]
        return resolve(method, lineage[0], self.domain, built_in.family, [*layers, *overrides])

    def presets_of(self, condition: Condition) -> list[Preset]:
        """The presets that give exactly this condition."""
        return [
            each
            for each in PRESETS
            if self.condition(condition.method, each).settings == condition.settings
        ]

    def domain_for(self, policy: PolicyFile) -> Domain:
        """The domain to play a policy in.

        A user's own keeps the settings of training, except those that the experiment sets.
        """
        domain = self.condition(self.methods[0], "standard").domain
        if not (domain.is_own and domain.name == policy.domain):
            return domain
        trained_on = policy.domain_settings
        if isinstance(domain, GymDomain) and not domain.is_named(str(trained_on.get("id"))):
            return domain
        # These include the id: which environment is made is not for a policy file to say.
        own = domain.model_dump(exclude_unset=True)
        return checked(self.domain, trained_on | own, "the policy's domain_settings")

    def _find_domain(self) -> type[Domain]:
        for path, file in reversed(self.files.items()):
            if file.domain:
                return find_domain(file.domain, path.parent)
        raise RlevoError(f"{self.path}: 'extends' or 'domain' is needed. {nearest('', DOMAINS)}")

    def _inherited(self, key: str) -> Any:
        setters = [file for file in self.files.values() if key in file.model_fields_set]
        return getattr(setters[-1] if setters else self.file, key)

    def method_named(self, name: str, where: str = "") -> str:
        for known in sorted(self._known, key=lambda known: known != name):
            if known.casefold() == name.strip().casefold():
                return known
        choices = dict.fromkeys([*self.methods, *self._known])
        raise RlevoError(f"{where}there is no method {name!r}. {nearest(name.lower(), choices)}")

    def _lineage(self, method: str) -> list[str]:
        """From the built-in method down to `method`, by `base`."""
        lineage = [method]
        while True:
            name = lineage[0]
            tables = [file.methods[name] for file in self.files.values() if name in file.methods]
            base = [name, *(table.base for table in tables if table.base)][-1]
            where = f"{self.path}, [methods.{name}]: "
            if base == name and name in METHODS:
                return lineage
            if base == name:
                hint = nearest(name.lower(), METHODS)
                raise RlevoError(f"{where}a method of your own needs a 'base'. {hint}")
            lineage.insert(0, self.method_named(base, where))
            if lineage[0] in lineage[1:]:
                raise RlevoError(f"{where}'base' leads back to {lineage[0]!r}")

    def _check_file(self) -> None:
        """Every key of the experiment's own file is known, and read by a method that it is for."""
        path, file = self.path, self.file
        layers = [(settings_layer(path, file), self.methods)]
        layers += [(method_layer(path, file, name), [name]) for name in file.methods]
        for preset, table in file.presets.items():
            layers.append((preset_layer(path, file, preset), self.methods))
            layers += [(preset_layer(path, file, preset, name), [name]) for name in table.methods]
        named = [name for claim in file.claims for name in (claim.method, *claim.versus)]
        for name in (*named, *file.published, *(name for _, names in layers for name in names)):
            if name not in self._known:
                raise RlevoError(
                    f"{path}: there is no method {name!r}. {nearest(name, self._known)}"
                )
        for layer, _ in layers:
            layer.refuse_unknown(all_keys(self.domain), self.domain)
        names = {name for _, names in layers for name in names}
        conditions = {
            name: [self.condition(name, each) for each in PRESETS] for name in sorted(names)
        }
        for layer, targets in layers:
            refuse_unread(layer, [each for name in targets for each in conditions[name]])
