"""BibTeX, and sentences that claim no more than was checked."""

from collections.abc import Iterable
from importlib.metadata import version

from paretomenus.statements.spec import LECTURE, PAPER, PROJECT, entries, plain
from paretomenus.support.revision import revision
from paretomenus_properties.proving import proofs_of
from paretomenus_properties.verification import Result, tested_evidence

_WORKS = {
    PAPER: (
        "arunachaleswaran2024pareto",
        "Arunachaleswaran, Eshwar Ram and Collina, Natalie and Schneider, Jon",
        {
            "year": "2024",
            "eprint": "2402.09549",
            "archivePrefix": "arXiv",
            "primaryClass": "cs.GT",
            "url": "https://arxiv.org/abs/2402.09549",
            "note": "arXiv:2402.09549. Statements are numbered as in the version of 28 July 2024",
        },
    ),
    LECTURE: ("zhang-stronger-notions", "Zhang, Brian", {"howpublished": "Lecture slides"}),
}
_QUOTED = {
    "Credit": "Credit",
    "Assumes": "Assumed",
    "Narrowed": "Narrowed",
    "Checked": "What was run",
    "Not computed": "Not computed",
}
_FORMS = {
    "false": "a corrected form of {}",
    "edge case": "{}, corrected for an edge case",
    "typo": "{}, with a misprint corrected",
}
"""How a corrected statement is named, by the kind of its erratum."""
_TITLE = (
    r"paretomenus: an executable specification of menus, Pareto-optimal learning and $\Phi$-regret"
)


def bibtex(works: Iterable[str] = _WORKS) -> str:
    """The software and these works. The software's entry names its exact revision."""
    release = {"howpublished": "Software", "note": f"Version {_release()}"}
    software = _entry(_TITLE, "paretomenus", "{The paretomenus contributors}", release)
    return "\n\n".join(
        [
            software,
            *(_entry(work, *_WORKS[work]) for work in dict.fromkeys(works) if work != PROJECT),
        ]
    )


def _entry(title: str, key: str, author: str, rest: dict[str, str]) -> str:
    fields = {"author": author, "title": f"{{{title}}}", **rest}
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@misc{{{key},\n{lines}}}"


def general_sentence() -> str:
    """It reports no result, as no check is run for it."""
    return f"We used {_software()}, an executable specification of “{PAPER}” and “{LECTURE}”."


def _subject(result: Result) -> str:
    """A correction stands here, in the first sentence, since that may be quoted alone."""
    entry = entries()[result.id]
    if entry.work == PROJECT:
        whose = "unrefereed as stated there"
        if "Credit" not in entry.fields:
            whose = "the software's own and unrefereed result"
        return f"{entry.label} of {_software()} ({entry.id}), {whose},"
    label, gloss = entry.label, entry.id
    if entry.work == LECTURE:  # The slides number nothing, and the title is the software's own.
        label, gloss = f"the {label[0].lower()}{plain(label[1:])}", f"{gloss}: {plain(entry.title)}"
    form = "a narrowed form of {}" if result.status == "narrowed" else "{}"
    if result.status == "repaired" or (result.status == "holds" and result.erratum):
        form = _FORMS[result.erratum or "false"]
        if label.startswith("Conjecture"):
            form = "a refutation and corrected form of {}"
    name = form.format(f"{label} of “{entry.work}”")
    return f"{name[0].upper()}{name[1:]}, as {_software()} states it ({gloss}),"


def sentence_for(result: Result, seed: int) -> str:
    """What one run of a statement's checks allows its user to write."""
    entry, name = entries()[result.id], _subject(result)
    if result.status == "fails":
        return f"{name} failed its checks with seed {seed}."
    if result.status == "undecided":
        return f"{name} was left undecided by its checks with seed {seed}."
    if result.status == "cited":
        return f"{name} is only cited: the software does not check it."
    parts = [f"{name} {_evidence(result, seed)}."]
    if result.status == "repaired":
        printed = plain(entry.fields["As printed"]).replace("the errata", "the software's errata")
        parts.append(
            "The correction is this software's finding, which the source's authors have not"
            f" confirmed. As printed: {printed}"
        )
    if result.status == "narrowed":
        parts.append("The printed form is not shown to be false.")
    for field, heading in _QUOTED.items():
        if text := entry.fields.get(field):
            parts.append(f"{heading}: {plain(text)}")
    return " ".join(parts)


def _evidence(result: Result, seed: int) -> str:
    if result.evidence == "proved":
        return f"was proved {_method(result)} within this scope only: {result.scope}"
    examples = f"{result.examples} example{'' if result.examples == 1 else 's'} (seed {seed})"
    tested = f"tested in exact arithmetic on {examples}"
    if tested_evidence(result.id) == "simulated":
        tested = f"tested on {examples}, at least in part by finite simulation"
    claim = f"was {tested}, which is evidence and not proof"
    return f"{claim}. It was proved {_method(result)} {result.scope}" if result.scope else claim


def _method(result: Result) -> str:
    """A step from earlier statements runs no code."""
    methods = (
        "first-order reasoning" if proof.is_abstract else "symbolic execution"
        for proof in proofs_of(result.id)
    )
    return f"by {' and '.join(dict.fromkeys(methods))} with z3"


def _release() -> str:
    return f"{version('paretomenus')}, revision {revision() or 'unknown'}"


def _software() -> str:
    return f"paretomenus {version('paretomenus')}"
