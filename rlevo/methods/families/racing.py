"""The hand-coded racing driver."""

from typing import Literal

from pydantic import Field

from rlevo.domain import Domain
from rlevo.domains.racing import CarRacing
from rlevo.methods.contract import Method
from rlevo.methods.families.fixed import FixedController
from rlevo.settings import Real, Section, setting
from rlevo.store.policies import PolicyFile

MIN_RAYS = 3


class DriverSettings(Section):
    """The defaults are from `rlevo.methods.driver_tuning`, which searches within these limits."""

    pursuit: Real = setting(1.721, "wheel angle per radian to the open road", ge=0, le=4)
    horizon: Real = setting(463.8, "feet beyond which the road is no more open", ge=50, le=1200)
    hugging: Real = setting(1.776, "how hard it steers to a near edge, the apex", ge=-2, le=8)
    max_angle: Real = setting(0.1133, "the largest wheel angle, in radians", ge=0.01, le=0.5)
    foresight: Real = setting(
        0.3353, "its room is the ray ahead (0), up to the longest (1)", ge=0, le=1
    )
    margin: Real = setting(118.7, "feet of that room that it leaves unused", ge=-200, le=200)
    braking: Real = setting(37.12, "ft/s^2 at which it plans to slow down", ge=1, le=60)
    brake_slip: Real = setting(5.53, "most ft/s by which the wheels lag the car", ge=0, le=20)


class Driver(FixedController):
    module = "rlevo.methods.fixed.driver"
    revision = 1

    driver: DriverSettings

    def misfit(self, domain: Domain) -> str | None:
        if not isinstance(domain, CarRacing):
            return "it drives a racing car"
        return f"it needs at least {MIN_RAYS} rangefinders" if domain.rays < MIN_RAYS else None


class DriverFile(PolicyFile):
    kind: Literal["driver"] = "driver"
    rays: int = Field(ge=MIN_RAYS, le=2000)
    irrelevant: int = Field(ge=0, le=2000)
    driver: DriverSettings


METHODS = {"hand-coded-driver": Method("steers to the open road, and brakes in time", Driver)}
POLICY_KINDS = {"driver": (DriverFile, Driver.module)}
