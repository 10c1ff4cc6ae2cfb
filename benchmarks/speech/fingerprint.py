"""A digest of all that the speech judge's weights are fitted to, apart from the town's own content."""

import ast
import hashlib
from pathlib import Path

from agents.speech_judge.encoder import FOLDER
from benchmarks.speech.composing import clauses
from benchmarks.speech.lessons import SETS
from benchmarks.speech.scenes import text_of

_SOURCES = [FOLDER.with_name(f"{name}.py") for name in ("words", "line", "subjects", "features")]


def fingerprint() -> str:
    digest = hashlib.sha256(repr(sorted(clauses().items())).encode())
    for name in SETS:
        digest.update(text_of(name).encode())
    for path in _SOURCES:
        digest.update(_code_of(path).encode())
    for name in ("lower", "upper"):
        digest.update((FOLDER / f"{name}.onnx").read_bytes())
    return digest.hexdigest()


def _code_of(path: Path) -> str:
    """Its names, values and operators, so that comments and layout count for nothing."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    kept = (node for node in nodes if id(node) not in docstrings)
    return repr([_token(node) for node in kept if isinstance(node, ast.expr | ast.operator | ast.cmpop)])


def _token(node: ast.AST) -> object:
    if isinstance(node, ast.Constant):
        return node.value
    return getattr(node, "id", None) or getattr(node, "attr", None) or type(node).__name__
