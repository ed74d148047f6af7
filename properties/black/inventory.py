"""The numbered items of Black's paper, in the order in which it prints them."""

from kmono_verify import Paper

PAPER = Paper(
    "black",
    authors="Hadley Black",
    title="Nearly Optimal Bounds for Sample-Based Testing and Learning of k-Monotone Functions",
    published="RANDOM 2024, arXiv:2310.12375",
    items="""
        theorem-1.1 corollary-1.2 theorem-1.3 corollary-1.4 theorem-1.5 theorem-1.6 corollary-1.7
        question-1.8 definition-2.1 definition-2.2 claim-2.3
        definition-3.1 eq-1 claim-3.2 lemma-3.3 lemma-3.4 lemma-3.5 eq-2 claim-3.6 eq-3 claim-3.7
        claim-3.8 theorem-3.9 eq-4 eq-5 eq-6
        theorem-4.1 eq-7 proposition-4.2 eq-8 eq-9 lemma-4.3 lemma-4.4 observation-4.5 theorem-4.6
        lemma-4.7 algorithm-1 claim-4.8 eq-10 eq-11 eq-12 eq-13
        fact-5.1 eq-14 eq-15
        theorem-A.1 eq-16 eq-17 eq-18 eq-19 claim-B.1 claim-B.2 claim-B.3 eq-20 eq-21 eq-22
        lemma-C.1 claim-C.2
    """,
    definitions="definition-2.1 definition-2.2 definition-3.1 eq-1 eq-3 algorithm-1",
    restatements="claim-3.6 eq-7",
    conventions="""
        Each claim states what the author means. The paper's standing assumptions apply: d, k ≥ 1,
        r ≥ 2, 0 < ε ≤ 1, and whatever a section fixes before a statement. Inside O, Ω and Θ, log is
        max(1, ln) and δ ≤ 1/2, and no single small case refutes the statement. An informal sketch
        is no claim. Algorithms may be randomised, and a bound is on their number of examples:
        running time is not stated. Measures are finitely supported. Errata are located by section
        and number in a text without footnotes, and another version of the paper may differ.
    """,
    main_results="""
        theorem-1.1 corollary-1.2 theorem-1.3 corollary-1.4 theorem-1.5 theorem-1.6 corollary-1.7
    """,
    withdrawn={
        "claim-3.2/lower-term-bound": "Restated as a formula, whose negation is proved.",
        "eq-2": "Restated as a formula, which black/eq-2/small-scale refutes at d = 4.",
        "lemma-3.5/pair-bound": "Restated as a formula; its fault is that of equation (2).",
        "theorem-4.1": "Restated for δ ≤ 1/2; the refutation as δ → 1 is withdrawn.",
        "theorem-4.1/cost-of-confidence": "Restated as a formula, whose negation is proved.",
        "proposition-4.2": "Restated as a formula over all procedures; still false with atoms.",
        "proposition-4.2/any-side": "Withdrawn: Section 4 fixes N before the proposition.",
        "eq-9": "Restated as a formula, which a point mass refutes.",
        "lemma-4.4": "Restated as a formula over all learners; its fault is that of Theorem 4.6.",
        "theorem-4.6": "Restated as a formula over all learners; log(1/δ) must still multiply.",
        "theorem-4.6/substitution": "Restated as a formula, whose negation is proved.",
        "eq-16": "Restated for τ ≤ d; black/eq-16/as-printed holds the witness.",
        "eq-19/parities": "Restated as a formula, with a witness of its own.",
        "claim-B.2": "Restated for α ≤ 1/2; black/claim-B.2/as-printed holds the witness.",
        "theorem-1.1/sketch/band": "Withdrawn: an informal sketch is no claim.",
        "theorem-1.1/sketch/no-is-far": "Withdrawn: an informal sketch is no claim.",
        "theorem-1.1/sketch/term-probability": "Withdrawn: an informal sketch is no claim.",
        "theorem-1.1/sketch/yes-is-k-monotone": "Withdrawn: an informal sketch is no claim.",
        "theorem-1.1": "Restated as a formula over all testers; still false at large k.",
        "corollary-1.2": "Restated for r ≥ 2; the refutation at r = 1 is withdrawn.",
        "theorem-1.3": "Restated with log d read as max(1, ln d); the refutation is withdrawn.",
        "theorem-1.3/boolean-learner": (
            "Restated with log d read as max(1, ln d); the refutation is withdrawn."
        ),
        "corollary-1.4": "Restated with log d read as max(1, ln d); the refutation is withdrawn.",
        "theorem-1.3/sample-count": "Restated as a formula, whose negation is proved.",
        "corollary-1.4/overhead": "Restated as a formula, whose negation is proved.",
        "lemma-C.1/nearest": "Restated as a formula, whose negation is proved.",
        "theorem-1.5": "Restated as a formula over all testers; still false at large k.",
        "claim-C.2": "Restated for δ = 1/6; black/claim-C.2/as-printed holds the witness.",
    },
)
