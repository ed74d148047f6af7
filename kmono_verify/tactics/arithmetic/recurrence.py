"""Induction on an integer: a form of the goal holds at the start, and grows with each step.

On the logarithmic form this is the ratio test, in which factorials and binomials cancel.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from kmono_verify.logic import rules
from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import Term, abstract_variable, build
from kmono_verify.tactics.arithmetic.expressions import (
    ZERO,
    add,
    compare,
    list_atoms,
    list_subterms,
    replace_subterms,
    subtract,
)
from kmono_verify.tactics.arithmetic.monotonicity import (
    Move,
    list_boundary_values,
    measure_complexity,
)
from kmono_verify.tactics.arithmetic.reductions import Problem, transfer_facts
from kmono_verify.tactics.arithmetic.session import derive
from kmono_verify.tactics.instances import instantiate_axiom
from kmono_verify.tactics.quantifiers import restrict_universal


def _occurs_in_recurrence(atom: Term, form: Term) -> bool:
    return any(
        each.operator in ("factorial", "binomial", "exp", "power")
        and any(
            atom in list_subterms(operand) for operand in each.arguments[each.operator == "power" :]
        )
        for each in list_subterms(form)
    )


def list_inductions(problem: Problem, forms: Sequence[Term]) -> list[Move]:
    moves: list[Move] = []
    for atom in list_atoms(problem.goal):
        if _occurs_in_recurrence(atom, problem.goal) and problem.context.check(
            build("is_integer", atom)
        ):
            with suppress(LogicError):
                moves += _find_inductions(problem, forms, atom)
    return sorted(moves, key=lambda move: move.cost)


def _find_inductions(problem: Problem, forms: Sequence[Term], atom: Term) -> Iterator[Move]:
    context = problem.context
    starts = [
        each
        for each in list_boundary_values(context, atom)
        if context.check(build("and", build("is_integer", each), compare(each, "<=", atom)))
    ]
    starts = [a for a in starts if not any(context.check(compare(a, "<", b)) for b in starts)]
    if not starts:
        return
    start = max(starts, key=lambda each: len(each.variables))
    for form in forms:
        move = Move(form, atom, start, 0)
        _, _, increment, facts = _build_step(problem, move)
        if not problem.search.is_refuted(compare(increment, ">=", ZERO), facts):
            step = Problem.build(problem.search, compare(increment, ">=", ZERO), facts, 0)
            rest = step.context.factor_by_sign(step.context.normalize(increment)).rest
            has_factorial = any(
                each.operator in ("factorial", "binomial")
                for each in list_subterms(step.context.algebra.to_term(rest))
            )
            yield Move(form, atom, start, measure_complexity(step, rest) + 100 * has_factorial)


def _build_step(problem: Problem, move: Move) -> tuple[Term, Theorem, Term, list[Theorem]]:
    """The index, the assumption on it, the increment of the form, and the facts about the index."""
    index = problem.build_fresh_variable("k")
    interval = build("interval", move.anchor, subtract(move.atom, 1))
    member = rules.assume(build("member", index, interval))
    axiom = instantiate_axiom("member_interval", k=index, a=move.anchor, b=interval.arguments[1])
    limits = (
        build("is_integer", index),
        compare(index, ">=", move.anchor),
        compare(add(index, 1), "<=", move.atom),
    )
    known = [*problem.facts, *(derive(each, [member, axiom]) for each in limits)]
    session = problem.search.session
    facts = [
        *transfer_facts(session, known, move.atom, add(index, 1)),
        *transfer_facts(session, known, move.atom, index),
    ]
    current, following = (
        replace_subterms(move.form, {move.atom: each}) for each in (index, add(index, 1))
    )
    return (
        index,
        member,
        subtract(following, current),
        list({each.conclusion: each for each in facts}.values()),
    )


def apply_induction(problem: Problem, move: Move) -> Theorem | None:
    search, atom, start = problem.search, move.atom, move.anchor
    index, member, increment, facts = _build_step(problem, move)
    statement = compare(move.form, problem.operator, ZERO)
    base_facts = transfer_facts(search.session, problem.facts, atom, start)
    base = search.prove(replace_subterms(statement, {atom: start}), base_facts, problem.depth - 1)
    growth = base and search.prove(compare(increment, ">=", ZERO), facts, problem.depth - 1)
    if base is None or growth is None:
        return None
    motive = abstract_variable(index, replace_subterms(statement, {atom: index}))
    axiom = instantiate_axiom("natural_induction", m=start, n=atom, N=motive)
    *conditions, _, steps = axiom.conclusion.arguments[0].arguments
    domain, step = steps.arguments[0], build("apply", steps.arguments[1], index)
    guarded = rules.discharge(member.conclusion, rules.solve(step, (growth,), "equality"))
    all_steps = restrict_universal(rules.generalize(index, guarded), index, domain, step)
    in_range = [search.prove(each, problem.facts, 0) for each in conditions]
    premises = (axiom, base, all_steps, *filter(None, in_range))
    return problem.conclude_from(rules.solve(statement, premises, "equality"))
