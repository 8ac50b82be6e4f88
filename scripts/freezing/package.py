"""The public names of the Python package, read from its sources so that it need not be built."""

import ast
from collections.abc import Iterator
from pathlib import Path


def names(package: Path) -> Iterator[str]:
    """Each name in `__all__` and each member of its classes, with the parameters of those that are called."""
    top = ast.parse((package / "__init__.py").read_text()).body
    for line in (node for node in top if isinstance(node, ast.ImportFrom)):
        (source,) = package.glob(f"{line.module}.py*")
        defined = {getattr(node, "name", ""): node for node in ast.parse(source.read_text()).body}
        for name in (imported.name for imported in line.names):
            match defined.get(name):
                case ast.FunctionDef() as function:
                    yield f"{name}\t({parameters(function)})"
                case ast.ClassDef(body=body):
                    yield name
                    yield from members(name, body)
                case _:
                    yield name


def members(owner: str, body: list[ast.stmt]) -> Iterator[str]:
    for member in body:
        match member:
            case ast.FunctionDef(name="__init__" | "__new__"):
                yield f"{owner}\t({parameters(member, skip=1)})"
            case ast.FunctionDef(name=name) if not name.startswith("_"):
                is_property = "property" in map(ast.unparse, member.decorator_list)
                yield f"{owner}.{name}" + ("" if is_property else f"\t({parameters(member)})")
            case ast.AnnAssign(target=ast.Name(id=name)) if not name.startswith("_"):
                yield f"{owner}.{name}"


def parameters(function: ast.FunctionDef, skip: int = 0) -> str:
    """With their defaults, and without their types."""
    for node in ast.walk(function.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    del function.args.args[:skip]
    return ast.unparse(function.args)
