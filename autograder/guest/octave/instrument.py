"""Rewrites MATLAB source so that it reports its values and runs under Octave. Lines keep their numbers."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.guest.octave import syntax
from autograder.guest.octave.expressions import describe_expression
from autograder.guest.octave.plots import GRAPHICS_FUNCTIONS
from autograder.guest.octave.syntax import OctaveStatement, Token, join_tokens, remove_spaces, split_tokens
from autograder.guest.records import Expression

_OUTPUT_FUNCTIONS = {"fprintf", "printf", "sprintf", "disp", "display", "num2str", "mat2str", "string"}
_SAMPLERS = {"rand", "randn", "randperm", "normrnd", "unifrnd"}
_MATRIX_FUNCTIONS = {"cond", "rcond", "rank", "det", "inv", "pinv"}
"""Their arguments and results are recorded wherever they are called."""
_DECOMPOSITIONS = {"eig", "svd"}
"""These are recorded only inside another call, where they have a single output."""
_ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "^=")
_UNSUPPORTED_NAMES = {"arguments", "classdef", "evalc", "inputname", "annotation", "try"}
"""`try` is among them because it may hide the error of a feature that Octave lacks."""
_ITERATIVE_SOLVERS = {
    *("fminunc", "fminsearch", "fminbnd", "fsolve", "lsqnonneg", "eigs", "svds", "normest", "condest"),
    *(
        "pcg",
        "gmres",
        "bicg",
        "bicgstab",
        "cgs",
        "qmr",
        "tfqmr",
        "ode45",
        "ode23",
        "ode23s",
        "ode15s",
        "ode15i",
    ),
}
"""They stop at other points than MATLAB's. A direct call of `fminunc` is tested for convergence."""
_CLEARING_NAMES = {"clear", "clearvars", "eval", "evalin", "run", "source", "save", "who", "whos"}
"""They may remove or expose the recorder's variables."""


class StatementSite(NamedTuple):
    file: str
    line: int
    roles: tuple[str, ...] = ()
    name: str = ""
    expression: Expression | None = None


@dataclass
class Instrumentation:
    """What the files of one run share. Events name a site by its index in `sites`, counted from 1."""

    function_names: set[str]
    sites: list[StatementSite] = field(default_factory=list)
    differences: dict[str, list[tuple[str, int]]] = field(default_factory=dict)
    """By file, the feature and line of each construct that may silently mean something else in Octave."""
    variable_names: set[str] = field(default_factory=set)


class FileInstrumenter:
    def __init__(self, shared: Instrumentation, file: str, absolute_path: str, source: str) -> None:
        self._shared, self._file, self._absolute_path = shared, file, absolute_path
        self._statements = syntax.split_statements(source)
        self.signature = syntax.find_file_signature(self._statements)
        self._variables: set[str] = set()
        self._string_variables: set[str] = set()
        self._outputs: list[str] = []
        self._blocks: list[tuple[OctaveStatement, dict[str, None]]] = []
        self._line = 0
        self._site_flags = ""
        """The variable that tells which sites of the outermost loop still record. Empty if there is none."""
        self._first_loop_site = 0
        names = {name for statement in self._statements for name in syntax.list_names(statement.tokens)}
        self._can_count_calls = names.isdisjoint(("clear", "clearvars", "arguments"))
        for statement in self._statements:
            if statement.keyword == "function":
                signature = syntax.parse_signature(statement)
                self._variables.update(signature.inputs)
                shared.function_names.add(signature.name)
            elif not statement.keyword and (assignment := _split_assignment(statement.tokens)):
                self._variables.update(_list_targets(assignment[0]))
        shared.variable_names |= self._variables

    def build_files(self, name: str) -> dict[str, str]:
        """Return the instrumented code by function name. `name` is that of the file itself.

        Octave does not see a function below its call in a script, so each gets a file of its own.
        """
        parts: dict[str, list[str]] = {name: []}
        current = name
        for statement in self._statements:
            if statement.keyword == "function" and not self._blocks and not self.signature:
                current = syntax.parse_signature(statement).name
                parts[current] = ["\n" * (statement.line - 1)]
            code = self._rewrite_statement(statement)
            parts[current].append(code)
            if current != name:
                parts[name].append("\n" * code.count("\n"))
                current = current if self._blocks else name
        return {function: "".join(code) + "\n" for function, code in parts.items()}

    def _add_site(self, roles: tuple[str, ...] = (), name: str = "", origin: Expression | None = None) -> int:
        self._shared.sites.append(StatementSite(self._file, self._line, roles, name, origin))
        return len(self._shared.sites)

    def _add_difference(self, feature: str) -> None:
        self._shared.differences.setdefault(self._file, []).append((feature, self._line))

    def _is_library_name(self, name: str) -> bool:
        return name not in self._variables and name not in self._shared.function_names

    def _rewrite_statement(self, statement: OctaveStatement) -> str:
        self._line, tokens, terminator = statement
        if not remove_spaces(tokens):
            return join_tokens(tokens) + terminator
        names = syntax.list_names(tokens)
        for name in filter(self._is_library_name, _UNSUPPORTED_NAMES.intersection(names)):
            self._add_difference(name)
        texts = {token.text for token in tokens}
        if texts & {"==", "~="} and any(self._is_string([token]) for token in tokens):
            self._add_difference("comparison of strings")
        if texts & {"XData", "YData", "ZData"}:
            self._add_difference("the data properties of graphics objects")
        if statement.keyword:
            return self._rewrite_keyword_statement(statement)
        ending = "\n" if terminator == "\n" else " "
        if assignment := _split_assignment(tokens):
            return self._rewrite_assignment(*assignment, is_displayed=terminator != ";") + ending
        code = self._rewrite_expression(tokens, 0)
        significant = remove_spaces(tokens)
        if terminator != ";" and significant[0].text in self._variables and len(significant) == 1:
            site = self._add_site(("shown",), names[0], describe_expression(tokens, self._variables))
            code = f"numgrade_record({site}, {names[0]}); {code}"
        if significant[0].text == "load" and self._is_library_name("load"):
            # `load` without an output creates variables that no assignment records.
            site = self._add_site(("assigned",), "data", Expression("call", "load", 0, ()))
            code = f"{code}; numgrade_record({site}, {_format_load_call(significant, code)})"
            terminator = ";"
        # The mark gives the preceding output and plot calls their line.
        return f"{code}{';' if terminator == ';' else ','} numgrade_mark({self._add_site()});{ending}"

    def _rewrite_keyword_statement(self, statement: OctaveStatement) -> str:
        keyword, code = statement.keyword, join_tokens(statement.tokens)
        if keyword == "function":
            self._outputs = syntax.parse_signature(statement).outputs
            if self._can_count_calls:
                code += ", persistent numgrade_calls = 0; numgrade_calls += 1;"
        else:
            code = self._rewrite_tokens(statement.tokens)
        if keyword in syntax.LOOP_KEYWORDS and not self._is_in_loop():
            code = self._declare_site_flags(statement) + code
        if keyword in syntax.OPENING_KEYWORDS:
            self._blocks.append((statement, {}))
        elif keyword in syntax.CLOSING_KEYWORDS and self._blocks:
            opening, assigned_names = self._blocks.pop()
            if opening.keyword in syntax.LOOP_KEYWORDS:
                # A site records only its first executions, so the final values are recorded after the loop.
                self._line = opening.line
                for name in assigned_names:
                    site = self._add_site(("assigned",), name, Expression("operation", "", 0, ()))
                    code += "; " + self._format_record(site, name, f"exist('{name}', 'var')")
                if self._site_flags and not self._is_in_loop():
                    code += "" if self._is_in_function() else f"; clear('{self._site_flags}')"
                    self._site_flags = ""
        return code + statement.terminator

    def _is_in_loop(self) -> bool:
        return any(opening.keyword in syntax.LOOP_KEYWORDS for opening, _ in self._blocks)

    def _is_in_function(self) -> bool:
        return any(opening.keyword == "function" for opening, _ in self._blocks)

    def _declare_site_flags(self, loop: OctaveStatement) -> str:
        """Return the code that creates `_site_flags` before `loop`, unless its body could clear them."""
        body = syntax.get_block(self._statements, loop)
        for statement in body:
            names = syntax.list_names(statement.tokens)
            may_be_script = len(remove_spaces(statement.tokens)) <= 3 and self._shared.function_names & {
                *names
            }
            if may_be_script or _CLEARING_NAMES.intersection(names):
                return ""
        # A token adds at most two sites of its own, and one after each enclosing loop.
        loop_count = sum(statement.keyword in syntax.LOOP_KEYWORDS for statement in body)
        self._first_loop_site = len(self._shared.sites)
        site_count = (2 + loop_count) * sum(len(statement.tokens) for statement in body)
        self._site_flags = f"numgrade_sites_{self._first_loop_site}"
        return self._guard_statement(f"{self._site_flags} = true(1, {site_count})") + "; "

    def _format_record(self, site: int, name: str, *conditions: str) -> str:
        """Return the statement that records the variable `name` at `site` under `conditions`.

        It skips the call once a loop has run often, since a test costs far less than a call.
        """
        code = f"numgrade_record({site}, {name})"
        if self._site_flags:
            flag = f"{self._site_flags}({site - self._first_loop_site})"
            code, conditions = f"[~, {flag}] = {code}", (flag, *conditions)
        return self._guard_statement(code, *conditions)

    def _guard_statement(self, code: str, *conditions: str) -> str:
        """Return the statement that runs `code` under `conditions`, and only in a function's first calls."""
        if self._is_in_function() and self._can_count_calls:
            conditions = ("numgrade_calls <= 64", *conditions)
        return f"if {' && '.join(conditions)}, {code}; end" if conditions else code

    def _rewrite_assignment(
        self, target: list[Token], operator: str, value: list[Token], is_displayed: bool
    ) -> str:
        code = f"{self._rewrite_tokens(target)}{operator}{self._rewrite_expression(value, 0)};"
        expression = describe_expression(
            value if operator == "=" else [*target, Token("operator", operator[0], 0), *value],
            self._variables,
            is_conditional=any(opening.keyword != "function" for opening, _ in self._blocks),
        )
        is_partial = target[0].text != "[" and len(remove_spaces(target)) > 1
        if is_partial and expression.kind == "literal":
            expression = Expression("copy", "", 0, ())
        for name in _list_targets(target):
            if any(token.kind == "string" and not token.depth for token in value):
                self._string_variables.add(name)
            for _, assigned_names in self._blocks:
                assigned_names[name] = None
            is_output = name in self._outputs and bool(self._blocks)
            roles = ("assigned", *["returned"] * is_output, *["shown"] * is_displayed)
            code += f" {self._format_record(self._add_site(roles, name, expression), name)};"
            if is_displayed:
                code += f" {name}, numgrade_mark({self._add_site()});"
        return code

    def _rewrite_expression(self, tokens: list[Token], depth: int) -> str:
        """Rewrite a whole argument or right-hand side. `+` on a string concatenates, as in MATLAB."""
        terms = split_tokens(tokens, "+", depth)
        if len(terms) > 1 and any(map(self._is_string, terms)):
            return f"numgrade_concatenate({', '.join(map(self._rewrite_shown, terms))})"
        return self._rewrite_tokens(tokens)

    def _is_string(self, term: list[Token]) -> bool:
        tokens = remove_spaces(term)
        if len(tokens) == 1:
            return tokens[0].kind == "string" or tokens[0].text in self._string_variables
        return bool(tokens) and tokens[0].text == "string"

    def _rewrite_shown(self, tokens: list[Token]) -> str:
        significant = remove_spaces(tokens)
        depth = significant[0].depth if significant else 0
        code = self._rewrite_expression(tokens, depth)
        # A cell index or a field may expand to several arguments, which a function cannot pass on.
        may_expand = any(t.depth == depth and (t.text == "{" or t.kind == "field") for t in significant)
        if may_expand or all(token.kind in ("string", "characters") for token in significant):
            return code
        name = significant[0].text if significant[0].text in self._variables and len(significant) == 1 else ""
        site = self._add_site(("shown",), name, describe_expression(tokens, self._variables))
        return f"numgrade_record({site},{code})"

    def _rewrite_tokens(self, tokens: list[Token]) -> str:
        parts, index = [], 0
        while index < len(tokens):
            token = tokens[index]
            is_handle = index > 0 and tokens[index - 1].text == "@"
            is_function = token.kind == "name" and not is_handle and self._is_library_name(token.text)
            is_tested = is_function and token.text == "fminunc"
            if (
                token.kind == "name"
                and token.text in _ITERATIVE_SOLVERS
                and not is_tested
                and self._is_library_name(token.text)
            ):
                self._add_difference(f"where {token.text} stops")
            if token.text == "[":
                self._check_string_array(tokens[index : _find_closing_index(tokens, index)])
            index += 1
            if not is_function or token.text in syntax.KEYWORDS:
                parts.append(token.text)
            elif tokens[index : index + 1] and tokens[index].text == "(":
                end = _find_closing_index(tokens, index)
                parts.append(self._rewrite_call(token, tokens[index + 1 : end], is_closed=end < len(tokens)))
                index = end + 1
            elif token.text in _SAMPLERS and not any(token.kind == "words" for token in tokens):
                parts.append(self._rewrite_call(token, [], is_closed=True))
            else:
                parts.append(token.text)
        return "".join(parts)

    def _check_string_array(self, tokens: list[Token]) -> None:
        elements = [token for token in remove_spaces(tokens[1:]) if token.text not in (",", ";")]
        if len(elements) > 1 and all(token.kind == "string" for token in elements):
            self._add_difference("string arrays")

    def _rewrite_call(self, callee: Token, content: list[Token], is_closed: bool) -> str:
        name, depth = callee.text, callee.depth + 1
        arguments = split_tokens(content, ",", depth) if content else []
        if name == "optimoptions":
            arguments = arguments[1:]  # The solver, which may be a handle.
        texts = [join_tokens(remove_spaces(argument)) for argument in arguments]
        codes = []
        for argument in arguments:
            *option, value = split_tokens(argument, "=", depth)
            if option:  # Octave would assign to the name, and pass only the value.
                codes.append(f"'{join_tokens(remove_spaces(option[0]))}'")
            is_shown = name in _OUTPUT_FUNCTIONS
            codes.append(self._rewrite_shown(value) if is_shown else self._rewrite_expression(value, depth))
        if codes and is_closed and name in _MATRIX_FUNCTIONS | (_DECOMPOSITIONS if callee.depth else set()):
            origin = Expression("call", name, 0, describe_expression(content, self._variables).operands)
            codes[0] = f"numgrade_record({self._add_site(('argument',), '', origin)},{codes[0]})"
            return f"numgrade_record({self._add_site(('computed',), '', origin)},{name}({','.join(codes)}))"
        if name in _SAMPLERS and remove_spaces(content):
            name, codes = "numgrade_draw", [str(self._add_site()), f"'{name}'", *codes]
        elif name in _SAMPLERS:
            name, codes = "numgrade_draw", [str(self._add_site()), f"'{name}'"]
        elif name == "fminunc":
            name = "numgrade_fminunc"
        elif name == "round" and len(codes) == 2:
            name = "numgrade_round"
        elif name == "mfilename" and "fullpath" in "".join(texts):
            return "('" + self._absolute_path.rpartition(".")[0].replace("'", "''") + "')"
        elif name not in GRAPHICS_FUNCTIONS and name != "clear" and {"'all'", '"all"'} & set(texts[1:]):
            name, codes = "numgrade_reduce_all", [f"@{name}", *codes]
        return f"{name}({','.join(codes)}{')' * is_closed}"


def _format_load_call(tokens: list[Token], code: str) -> str:
    """Return the `load` statement `code`, which consists of `tokens`, in function syntax."""
    if tokens[-1].kind != "words":
        return code.replace("...\n", " ").replace("\n", " ")
    words = (word.strip("'\"") for word in re.findall(r"""'[^']*'|"[^"]*"|\S+""", tokens[-1].text))
    return f"load({', '.join(map(repr, words))})"


def _find_closing_index(tokens: list[Token], opening_index: int) -> int:
    depth = tokens[opening_index].depth
    return next((i for i in range(opening_index + 1, len(tokens)) if tokens[i].depth <= depth), len(tokens))


def _split_assignment(tokens: list[Token]) -> tuple[list[Token], str, list[Token]] | None:
    for index, token in enumerate(tokens):
        if index and token.text in _ASSIGNMENTS and not token.depth:
            return tokens[:index], token.text, tokens[index + 1 :]
    return None


def _list_targets(target: list[Token]) -> list[str]:
    depth = int(target[0].text == "[")
    return [token.text for token in target if token.kind == "name" and token.depth == depth]
