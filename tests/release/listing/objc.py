"""Lists the public headers of an iOS SDK with their Swift names, from clang's syntax tree."""

import re
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from sdkgen.toolchain.objc_program import find_objc_toolchain
from tests.rigs.native.programs import run

_NODE = re.compile(r"^([|` -]*)(super|\w+)(.*)$")
# The name, then the type as it was written, then any attributes.
_DECLARATION = re.compile(r"(?:[-+] )?[\w:]+(?= ')|\w+$")
_TYPED = ("TypedefDecl", "VarDecl", "FunctionDecl")
_OWNERSHIP = re.compile(r" ?__(strong|autoreleasing) ?")


@dataclass
class _Node:
    kind: str
    text: str
    children: list["_Node"] = field(default_factory=list)

    @property
    def name(self):
        return _DECLARATION.search(self.text)[0]

    @property
    def type(self):
        return _OWNERSHIP.sub("", re.search(r"'(.*?)'", self.text)[1])

    def of_kind(self, *kinds):
        return [child for child in self.children if child.kind in kinds]


def objc_command(headers: Path) -> list:
    """Checks Objective-C, which is how an app and Swift read the headers."""
    toolchain = find_objc_toolchain()
    flags = ["-x", "objective-c", "-fobjc-arc", "-fblocks", "-fsyntax-only", f"-I{headers}"]
    return [*toolchain.compiler.command, *flags, *toolchain.runtime_flags, *toolchain.header_flags]


def objc_facts(headers: Path):
    yield from (f"header {path.name}" for path in headers.iterdir())
    dump = ["-Xclang", "-ast-dump", "-Xclang", "-ast-dump-filter=Verified"]
    for node in _parse(run([*objc_command(headers), *dump, headers / "VerifiedSDK.h"])):
        if node.kind in ("ObjCInterfaceDecl", "ObjCProtocolDecl", "EnumDecl", *_TYPED):
            yield from _declaration_facts(node)


def _parse(dump: str) -> list[_Node]:
    open_nodes = [_Node("", "")]
    for match in filter(None, map(_NODE.match, dump.splitlines())):
        del open_nodes[len(match[1]) // 2 + 1 :]
        open_nodes[-1].children.append(node := _Node(match[2], match[3]))
        open_nodes.append(node)
    return open_nodes[0].children


def _declaration_facts(node):
    is_typed = node.kind in _TYPED
    yield from _with_swift(f"{node.name}: {node.type}" if is_typed else node.name, node)
    yield from (f"{node.name} extends {parent.type}" for parent in node.of_kind("super"))
    positions = count()
    for member in node.of_kind("EnumConstantDecl"):
        given = [value.text.split()[-1] for value in _descendants(member) if value.kind == "value"]
        yield from _with_swift(f"{member.name} = {(given or [next(positions)])[0]}", member)
    for member in node.of_kind("ObjCMethodDecl"):
        parameters = ", ".join(parameter.type for parameter in member.of_kind("ParmVarDecl"))
        if not member.of_kind("UnavailableAttr"):
            yield from _with_swift(
                f"{node.name} {member.name} ({parameters}) {member.type}", member
            )
    for member in node.of_kind("ObjCPropertyDecl"):
        yield from _with_swift(f"{node.name}.{member.name}", member)


def _descendants(node):
    for child in node.children:
        yield child
        yield from _descendants(child)


def _with_swift(fact, node):
    yield fact
    for attribute in node.of_kind("SwiftNameAttr", "SwiftAttrAttr"):
        yield f"{fact.split(' (')[0]} in Swift is {attribute.text.split()[-1]}"
