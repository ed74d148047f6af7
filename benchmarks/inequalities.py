"""Runs `prove`, and z3 and cvc5 alone, on `inequalities.txt`, and prints the counts as Markdown.

    python benchmarks/inequalities.py [--split development|held-out] [--solvers prove z3 cvc5]

Each problem runs in its own process, with a limit on CPU time. z3 and cvc5 get the negated
statement with their own functions: roots as algebraic numbers, `^`, and in cvc5 `exp`, through
which it also gets logarithms and powers. Anything else is uninterpreted, and then only `unsat`
counts.
"""

import argparse
import multiprocessing
import re
import resource
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import cvc5
import sympy
import z3

from kmono_verify.logic.proof_files import replay_proof, serialize_proof
from kmono_verify.proof.decision import Statement, decide
from kmono_verify.proof.prover import DEFAULT_BUDGET, translate_statement
from kmono_verify.proof.translation import Translator

UNIT_NAMES = "pqt"
SYMBOLS = {
    **{name: sympy.Symbol(name, positive=True) for name in "abcdu" + UNIT_NAMES},
    **{name: sympy.Symbol(name, real=True) for name in "xyzw"},
    **{name: sympy.Symbol(name, positive=True, integer=True) for name in "kmn"},
}
HEADS = {"add": "+", "multiply": "*", "divide": "/", "subtract": "-", "==": "=", "!=": "distinct"}


class Problem(NamedTuple):
    section: str
    split: str
    text: str
    expected: str


def read_problems():
    for line in Path(__file__).with_suffix(".txt").read_text().splitlines():
        if line.startswith("["):
            section, index = line.strip("[]"), 0
        elif line and not line.startswith("#"):
            index += 1
            split = "held-out" if index % 3 == 0 and section != "examples" else "development"
            for group, expected in ((r"\1", "proved"), (r"\2", "refuted")):
                yield Problem(section, split, re.sub(r"{(.*?)\|(.*?)}", group, line), expected)


def parse_statement(text) -> Statement:
    def parse_relation(part):
        sides = re.split("(<=|>=|<|>)", part)
        parsed = [sympy.sympify(side, SYMBOLS, rational=True) for side in sides[::2]]
        return sympy.Rel(*parsed, sides[1], evaluate=False) if sides[1:] else parsed[0]

    goal, *givens = map(parse_relation, text.split(";"))
    used = set().union(*(each.free_symbols for each in (goal, *givens)))
    givens += [SYMBOLS[name] < 1 for name in UNIT_NAMES if SYMBOLS[name] in used]
    return translate_statement(Translator(), goal, givens)[0]


def write_query(statement, has_exp):
    """The negated statement in SMT-LIB, and whether every function in it is interpreted."""
    lines, names, uninterpreted = [], {}, set()
    integers = {each.arguments[0] for each in statement.givens if each.operator == "is_integer"}

    def declare(constraint="true", sort="Real"):
        name = f"v{len(lines)}"
        lines.append(f"(declare-const {name} {sort})(assert {constraint.replace('#', name)})")
        return name

    def write(term):
        if term not in names:
            names[term] = write_node(term, *map(write, term.arguments))
        return names[term]

    def write_node(term, *operands):
        operator = term.operator
        if operator == "number":
            magnitude = f"(/ {abs(term.data.numerator)}.0 {term.data.denominator}.0)"
            return magnitude if term.data >= 0 else f"(- {magnitude})"
        if operator == "variable":
            return f"(to_real {declare(sort='Int')})" if term in integers else declare()
        if operator == "is_integer":
            return "true"
        if operator == "power" and term.arguments[1].operator == "number":
            count, index = term.arguments[1].data.as_integer_ratio()
            root = operands[0]
            if index > 1:
                root = declare(f"(and (>= # 0.0) (= (*{' #' * index}) {root}))")
            return f"(* 1.0{f' {root}' * count})"
        if operator in ("abs", "min", "max"):
            a, b = operands if operands[1:] else (operands[0], f"(- {operands[0]})")
            return f"(ite ({'<=' if operator == 'min' else '>='} {a} {b}) {a} {b})"
        if operator == "ceil":
            return f"(- (to_real (to_int (- {operands[0]}))))"
        if has_exp and operator in ("log", "power"):
            logarithm = declare(f"(= (exp #) {operands[0]})")
            return logarithm if operator == "log" else f"(exp (* {operands[1]} {logarithm}))"
        if operator in ("log", "factorial", "binomial") or (operator == "exp" and not has_exp):
            if operator not in uninterpreted:
                uninterpreted.add(operator)
                lines.append(f"(declare-fun f_{operator} ({'Real ' * len(operands)}) Real)")
            operator = f"f_{operator}"
        return f"({(HEADS | {'power': '^'}).get(operator, operator)} {' '.join(operands)})"

    assertions = [*map(write, statement.givens), f"(not {write(statement.goal)})"]
    return "".join(lines) + "".join(f"(assert {each})" for each in assertions), not uninterpreted


def run_z3(statement):
    text, is_exact = write_query(statement, has_exp=False)
    solver = z3.Solver()
    solver.from_string(text)
    answer = solver.check()
    return "proved" if answer == z3.unsat else "refuted" if answer == z3.sat and is_exact else ""


def run_cvc5(statement):
    text, is_exact = write_query(statement, has_exp=True)
    solver = cvc5.Solver(cvc5.TermManager())
    logic = "ALL" if re.search(r"exp|f_|Int|to_int", text) else "QF_NRA"
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic {logic}){text}", "problem")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    answer = solver.checkSat()
    return "proved" if answer.isUnsat() else "refuted" if answer.isSat() and is_exact else ""


def run_solver(solver, statement, cpu_limit, connection):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (cpu_limit, cpu_limit))
    start = time.process_time()
    if solver != "prove":
        verdict = {"z3": run_z3, "cvc5": run_cvc5}[solver](statement)
        connection.send((verdict, time.process_time() - start))
        return
    decision, theorem = decide(statement, DEFAULT_BUDGET)
    connection.send((decision.verdict, time.process_time() - start))
    if theorem is not None:
        data = serialize_proof(theorem, statement.formula)
        replay = replay_proof(data, statement.formula, {}.__getitem__, with_cvc5=True)
        connection.send((replay.solver_step_count, len(replay.unconfirmed_steps)))


def measure(solver, problem, cpu_limit):
    """The verdict and its CPU seconds, then for a replayed proof its solver steps and the number
    of them that cvc5 does not confirm."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    arguments = (solver, parse_statement(problem.text), cpu_limit, sender)
    process = context.Process(target=run_solver, args=arguments)
    process.start()
    sender.close()
    values = []
    try:
        while True:
            values += receiver.recv()
    except EOFError:
        process.join()
    return values or ["", cpu_limit]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--split", choices=["development", "held-out"])
    parser.add_argument("--solvers", nargs="+", default=["prove", "z3", "cvc5"])
    parser.add_argument("--cpu-limit", type=int, default=30, help="seconds for each problem")
    parser.add_argument("--peer-cpu-limit", type=int, default=30, help="the same for z3 and cvc5")
    parser.add_argument("--verbose", action="store_true", help="print each result")
    options = parser.parse_args()
    problems = [each for each in read_problems() if options.split in (None, each.split)]
    results = {solver: {} for solver in options.solvers}
    for problem in problems:
        for solver, table in results.items():
            limit = options.cpu_limit if solver == "prove" else options.peer_cpu_limit
            table[problem] = measure(solver, problem, limit)
            if options.verbose:
                print(solver, table[problem], problem.expected, problem.text, flush=True)
    print_summary(problems, results)


def print_summary(problems, results):
    decided = {
        solver: {each for each in problems if table[each][0] == each.expected}
        for solver, table in results.items()
    }
    print(f"| problems | count | {' | '.join(results)} |\n|---|---|{'---|' * len(results)}")
    for field in ("section", "split"):
        for name in dict.fromkeys(getattr(each, field) for each in problems):
            group = {each for each in problems if getattr(each, field) == name}
            cells = (
                " / ".join(
                    str(sum(each.expected == verdict for each in group & decided[solver]))
                    for verdict in ("proved", "refuted")
                )
                for solver in results
            )
            print(f"| {name} | {len(group) // 2} | {' | '.join(cells)} |")
    print("\nEach cell is: true statements proved / mutants refuted.\n")
    for solver, table in results.items():
        wrong_count = sum(
            table[each][0] in {"proved", "refuted"} - {each.expected} for each in problems
        )
        seconds = [values[1] for values in table.values()]
        exclusive_count = len(decided[solver] - decided.get("prove", decided[solver]))
        print(
            f"- {solver}: {wrong_count} wrong, {exclusive_count} decided that `prove` does not;"
            f" CPU median {median(seconds):.2f} s, maximum {max(seconds):.1f} s."
        )
    if replays := [values[2:] for values in results.get("prove", {}).values() if values[2:]]:
        step_count, unconfirmed_count = map(sum, zip(*replays, strict=True))
        print(
            f"- {len(replays)} proofs replayed; cvc5 confirms"
            f" {step_count - unconfirmed_count:,} of their {step_count:,} solver steps."
        )


if __name__ == "__main__":
    main()
