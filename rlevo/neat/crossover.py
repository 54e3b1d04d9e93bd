"""Crossover of two genomes, whose links are in order of innovation."""

from rlevo.jit import inline
from rlevo.neat.mutation import Breeder, closes_cycle, is_new
from rlevo.networks.links import Links
from rlevo.streams import chance


@inline
def cross(breeder: Breeder, fitter: Links, other: Links, tied: bool, child: Links) -> int:
    """Write a child of the two parents, and return its length."""
    stream = breeder.stream
    averaging = chance(stream, breeder.rules.averaging)
    length = match = 0
    for link in fitter:
        match = _seek(other, match, link.innovation)
        matched = match < len(other) and other[match].innovation == link.innovation
        if tied and not matched and chance(stream, 0.5):
            continue
        mate = other[match] if matched else link
        child[length] = link
        if averaging:
            child[length].weight = (link.weight + mate.weight) / 2
        else:
            child[length].weight = mate.weight if chance(stream, 0.5) else link.weight
        if not (link.enabled and mate.enabled):
            child[length].enabled = not chance(stream, breeder.rules.stay_disabled)
        length += 1
    return _add_unmatched(breeder, fitter, other, child, length) if tied else length


@inline
def _seek(links: Links, start: int, innovation: int) -> int:
    while start < len(links) and links[start].innovation < innovation:
        start += 1
    return start


@inline
def _fits(breeder: Breeder, links: Links, source: int, target: int) -> bool:
    if not is_new(links, source, target):
        return False
    return breeder.shape.recurrent or not closes_cycle(breeder, links, source, target)


@inline
def _add_unmatched(breeder: Breeder, first: Links, other: Links, child: Links, length: int) -> int:
    """Give the child half of the links that only `other` has, where they fit."""
    match = 0
    for link in other:
        match = _seek(first, match, link.innovation)
        if match < len(first) and first[match].innovation == link.innovation:
            continue
        if chance(breeder.stream, 0.5) and _fits(breeder, child[:length], link.source, link.target):
            place = length
            while place > 0 and child[place - 1].innovation > link.innovation:
                child[place] = child[place - 1]
                place -= 1
            child[place] = link
            length += 1
    return length
