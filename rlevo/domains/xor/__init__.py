"""XOR (Stanley and Miikkulainen 2002, section 4.2). An episode is the four cases."""

from rlevo.domain import Domain, Spaces, World


class Xor(Domain):
    name = "xor"
    revision = 1

    def spaces(self) -> Spaces:
        return Spaces((0, 0), (1, 1), (1, 1), controls=((0, 1),))

    def world(self) -> World:
        from rlevo.domains.xor.world import new_cases

        return new_cases()

    def can_be_solved(self) -> bool:
        return True
