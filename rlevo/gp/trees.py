"""A mutation operator as a parse tree, which gives a weight's new value."""

import ast
import math
from collections.abc import Iterator

# The nodes in prefix order: the symbols below, and constants.
Tree = tuple[str | float, ...]

# By precedence.
FUNCTIONS = {"+": 1, "-": 1, "*": 2, "/": 2}
WEIGHT = "w"
# Each leaf is a draw of its own: uniform on (-1, 1), standard normal, standard Cauchy.
UNIFORM, NORMAL, CAUCHY = "U", "N", "C"
# A constant that is still to be tuned.
SCALE = "s"

MAX_DEPTH = 12
MAX_CONSTANT = 1e6
_SYMBOLS = (WEIGHT, UNIFORM, NORMAL, CAUCHY, SCALE)
_OPERATORS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}


def subtree_end(tree: Tree, start: int) -> int:
    missing = 1
    while missing:
        missing += 1 if tree[start] in FUNCTIONS else -1
        start += 1
    return start


def levels(tree: Tree) -> Iterator[int]:
    """The level of each node. The root's is 1."""
    waiting = [1]
    for node in tree:
        level = waiting.pop()
        yield level
        if node in FUNCTIONS:
            waiting += [level + 1] * 2


def with_scale(tree: Tree, scale: float) -> Tree:
    return tuple(scale if node == SCALE else node for node in tree)


def formula(tree: Tree) -> str:
    """With just the brackets that `parse` needs to give the same tree back."""
    # Per subtree: its text, and the precedence of its root.
    parts: list[tuple[str, float]] = []
    for node in reversed(tree):
        if isinstance(node, str) and node in FUNCTIONS:
            (left, left_rank), (right, right_rank) = parts.pop(), parts.pop()
            left = f"({left})" if left_rank < FUNCTIONS[node] else left
            right = f"({right})" if right_rank <= FUNCTIONS[node] else right
            parts.append((f"{left} {node} {right}", FUNCTIONS[node]))
        else:
            parts.append((str(node), math.inf))
    return parts[0][0]


def parse(text: str) -> Tree:
    """Raises ValueError."""
    try:
        return _nodes(ast.parse(text.strip(), mode="eval").body, 1)
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError("write a formula such as w + 0.1 * N") from None


def _nodes(part: ast.expr, level: int) -> Tree:
    if level > MAX_DEPTH:
        raise ValueError(f"a formula is at most {MAX_DEPTH} levels deep")
    if isinstance(part, ast.BinOp) and type(part.op) in _OPERATORS:
        left, right = _nodes(part.left, level + 1), _nodes(part.right, level + 1)
        return (_OPERATORS[type(part.op)], *left, *right)
    if isinstance(part, ast.Name) and part.id in _SYMBOLS:
        return (part.id,)
    sign = 1
    if isinstance(part, ast.UnaryOp) and isinstance(part.op, ast.USub):
        sign, part = -1, part.operand
    number = part.value if isinstance(part, ast.Constant) else None
    if isinstance(number, int | float) and not isinstance(number, bool) and number <= MAX_CONSTANT:
        return (sign * float(number),)
    raise ValueError(
        f"a formula has + - * /, brackets, {', '.join(_SYMBOLS)} and numbers up to a million"
    )
