"""A source file's syntax tree, and what its top level declares."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from robots_hook.readers.document import Place
from robots_hook.readers.marks import WAIVER
from robots_hook.readers.source import SourceFile, Unreadable

DEFAULT = "__default"  # the binding of an anonymous default export
KEPT_MODULES = 1024
FUNCTIONS = (
    *("function_declaration", "generator_function_declaration", "function_expression"),
    *("generator_function", "arrow_function", "method_definition"),
)
WRAPPERS = (
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
    "parenthesized_expression",
)
_NAMED = (
    "class_declaration",
    "abstract_class_declaration",
    "enum_declaration",
    "internal_module",
    *FUNCTIONS[:2],
)
_TYPES = (
    "interface_declaration",
    "type_alias_declaration",
    "ambient_declaration",
    "function_signature",
)
_INERT = (*_TYPES, "comment", "empty_statement", "hash_bang_line")


@cache
def _language(has_jsx: bool) -> Language:
    grammars = tree_sitter_typescript
    return Language(grammars.language_tsx() if has_jsx else grammars.language_typescript())


def parser(*, has_jsx: bool) -> Parser:
    return Parser(_language(has_jsx))


def _parsed(source: bytes, *, has_jsx: bool) -> tuple[bytes, Node]:
    """Parse a module. The grammar reads `a && b! + c` as `(a && b)! + c`, so that `!` goes."""
    root = parser(has_jsx=has_jsx).parse(source).root_node
    signs = re.finditer(rb"(?<=[\w)\]])!(?!=)", source)
    nodes = filter(None, (root.named_descendant_for_byte_range(*sign.span()) for sign in signs))
    marks = (node for node in nodes if node.type == "non_null_expression" and members(node))
    misread = [mark.end_byte - 1 for mark in marks if members(mark)[0].type == "binary_expression"]
    if not misread:
        return source, root
    blanked = bytearray(source)
    for at in misread:
        blanked[at] = ord(" ")
    return bytes(blanked), parser(has_jsx=has_jsx).parse(bytes(blanked)).root_node


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


@lru_cache(maxsize=64)  # several questions about one node follow each other
def descendants(node: Node) -> Sequence[Node]:
    """A node and all the named ones inside it, in source order."""
    found, pending = [], [node]
    while pending:
        found.append(node := pending.pop())
        pending += reversed(node.named_children)
    return found


def members(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def field(node: Node, name: str) -> Node:
    """A child that the grammar requires. In code with a syntax error, the node itself."""
    return node.child_by_field_name(name) or node


def tokens(node: Node) -> Iterator[str]:
    """The code without its layout: no comments, brackets, separators or kinds of quotes."""
    pending = [node]
    while pending and (node := pending.pop()):
        pending += reversed(node.children)
        if not node.children and node.type not in ("comment", *";,()'\""):
            yield text_of(node)


def unwrapped(node: Node) -> Node:
    while node.type in WRAPPERS and members(node):
        node = members(node)[0]
    return node


class Module:
    """One file. Its statements are the parts that can be run alone, in source order."""

    def __init__(self, file: SourceFile) -> None:
        file.refuse_if_large()
        self.file = file
        # A stray byte or a bare CR would stop the parser; a blank or LF keeps every offset.
        source = re.sub(b"\r(?!\n)", b"\n", file.text.encode("utf-8", "replace"))
        self.source, self.root = _parsed(source, has_jsx=not file.path.endswith("ts"))
        self.statements: list[Node] = []
        self.bindings: dict[str, int | tuple[str, str]] = {}  # a statement, or an import
        self.exports: dict[str, str] = {}  # each with its binding
        self.stars: list[str] = []
        self.imports: list[tuple[str, bool]] = []  # each source, and whether names come from it
        for node in self.root.named_children:
            self._add(node)
        self.vars = [name for statement in self.statements for name in hoisted_vars(statement)]

    @cached_property
    def has_waiver(self) -> bool:
        return bool(re.search(WAIVER, self.file.text))

    def span(self, node: Node) -> tuple[int, int]:
        return self.offset(node.start_byte), self.offset(node.end_byte)

    def offset(self, byte: int) -> int:
        is_ascii = len(self.source) == len(self.file.text)
        return byte if is_ascii else len(self.source[:byte].decode("utf-8", "replace"))

    def place(self, node: Node) -> Place:
        return self.file.place(*self.span(node))

    def refuse_syntax_error(self, within: Node) -> None:
        pending = [within]
        while pending and (node := pending.pop()):
            if node.is_error or node.is_missing:
                raise Unreadable("it has a syntax error", self.place(node))
            pending += [
                child
                for child in reversed(node.children)
                if child.has_error
                and child.type not in _TYPES
                and not text_of(child).startswith("export type")
            ]

    def _add(self, node: Node) -> list[str]:
        """Take in a top-level node, and return the names that it declares."""
        if node.type == "import_statement":
            self._add_import(node)
        elif node.type == "export_statement":
            self._add_export(node)
        elif node.type in ("lexical_declaration", "variable_declaration"):
            return [
                name
                for member in members(node)
                for name in self._declare(member, declared_names(member))
            ]
        elif node.type == "expression_statement" and members(node)[0].type == "internal_module":
            return self._add(members(node)[0])
        elif node.type in _NAMED:
            return self._declare(node, [text_of(node.child_by_field_name("name"))])
        elif node.type not in _INERT:
            self.statements.append(node)
        return []

    def _declare(self, node: Node, names: list[str]) -> list[str]:
        self.bindings |= dict.fromkeys(names, len(self.statements))
        self.statements.append(node)
        return names

    def _add_import(self, node: Node) -> None:
        source = next(
            (text_of(inner)[1:-1] for inner in descendants(node) if inner.type == "string"), ""
        )
        if not any(child.type == "type" for child in node.children):
            self.imports.append((source, len(members(node)) > 1))
        for inner in descendants(node):
            kind = inner.parent.type if inner.type == "identifier" and inner.parent else None
            if inner.type == "import_specifier":
                self.bindings[text_of(members(inner)[-1])] = source, text_of(members(inner)[0])
            elif kind in ("import_clause", "namespace_import", "import_require_clause"):
                self.bindings[text_of(inner)] = (
                    source,
                    "default" if kind == "import_clause" else "*",
                )

    def _add_export(self, node: Node) -> None:
        source = text_of(node.child_by_field_name("source"))[1:-1]
        is_default = any(child.type in ("default", "=") for child in node.children)
        lists = [
            child
            for child in node.named_children
            if child.type in ("export_clause", "namespace_export")
        ]
        if declaration := node.child_by_field_name("declaration"):
            self.exports |= {
                "default" if is_default else name: name for name in self._add(declaration)
            }
        elif is_default:
            self.exports["default"] = self._declare(members(node)[-1], [DEFAULT])[0]
        elif source and not lists:
            self.stars.append(source)
        if not lists:
            return
        for specifier in members(lists[0]):
            names = members(specifier) or [specifier]
            inner, outer = text_of(names[0]), text_of(names[-1])
            self.exports[outer] = f"{source} {outer}" if source else inner
            if source:
                self.bindings[self.exports[outer]] = source, inner if members(specifier) else "*"


@lru_cache(maxsize=KEPT_MODULES)
def module_of(path: str, data: bytes) -> Module:
    """A parsed file. Where a program has changed, most of what it imports has not."""
    return Module(SourceFile(path, data))


def hoisted_vars(statement: Node) -> Iterator[str]:
    """The names that a statement declares with `var`, outside of any function."""
    pending = [statement]
    while pending and (node := pending.pop()):
        if node.type == "variable_declarator" and node.parent:
            if node.parent.type == "variable_declaration":
                yield from declared_names(node)
        elif node.type not in FUNCTIONS:
            is_var = text_of(node.child_by_field_name("kind")) == "var"
            if is_var and node.type == "for_in_statement":
                yield from declared_names(field(node, "left"))
            pending += node.named_children


def declared_names(declarator: Node) -> list[str]:
    pattern = declarator.child_by_field_name("name") or declarator
    return [
        text_of(node)
        for node in descendants(pattern)
        if node.type in ("identifier", "shorthand_property_identifier_pattern")
        and not (node.parent and node.parent.child_by_field_name("right") == node)
    ]
