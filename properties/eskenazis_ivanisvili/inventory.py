"""The numbered items of Eskenazis and Ivanisvili's paper, in the order in which it prints them."""

from kmono_verify import Paper

PAPER = Paper(
    "ei",
    authors="Alexandros Eskenazis and Paata Ivanisvili",
    title="Learning low-degree functions from a logarithmic number of random queries",
    published="STOC 2022, arXiv:2109.10162",
    items="""
        eq-1 eq-2 theorem-1 eq-3 eq-4 eq-5 theorem-2 eq-6
        eq-7 eq-8 eq-9 eq-10 eq-11 eq-12 eq-13 eq-14 eq-15 eq-16 eq-17 eq-18 eq-19 eq-20
        eq-21 eq-22 eq-23 eq-24 eq-25 eq-26 eq-27 corollary-3 eq-28 eq-29 eq-30
        proposition-4 eq-31 eq-32 eq-33 eq-34
    """,
    definitions="eq-7 eq-8 eq-11 eq-14 eq-21 eq-23 eq-24 eq-31 eq-32",
    restatements="eq-3 eq-6",
    main_results="theorem-1 theorem-2 corollary-3 proposition-4",
    conventions=r"""
        Each statement is read as its authors mean it. Unless it says otherwise, $1 \le d \le n$
        and $\varepsilon, \delta \in (0,1)$. A learner is chosen before the target. It sees $N$
        independent uniform examples and a uniform coin with finitely many values. Accuracy
        $\varepsilon$ is a squared error strictly below $\varepsilon$. A linear function has
        degree at most 1, and may have a constant term. The estimates $\alpha_S$, and so the
        collection (11), range over $|S| \le d$ alone. Beside the unspecified constant of Theorem 1,
        $\log d$ is $\max(1, \ln d)$; every other logarithm is natural. $B_d$ is any constant
        $B \ge 1$ that serves in (5). Coordinates and examples are indexed from 0. Another version
        of the paper may number or word its statements differently.
    """,
    withdrawn={
        "eq-11": "The collection (11) is read on the sets of size at most d, where (8) is defined.",
        "eq-12": "It is restated for the sets on which (8) is defined, and proved.",
        "eq-13": "It is restated for the sets on which (8) is defined, and proved.",
        "eq-15": "It is restated for the sets on which (8) is defined, and proved.",
        "eq-16": "It is restated and proved. ei/eq-16/as-printed holds the remark on f = 0.",
        "eq-28/any-kappa": "It is restated as a formula, and a proof of its negation refutes it.",
        "theorem-1": "It is restated and proved. ei/theorem-1/as-printed has the remark on d = 1.",
        "theorem-1/abstract": "It repeats the remark on d = 1, in ei/theorem-1/as-printed.",
    },
)
