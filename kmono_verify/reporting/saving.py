"""Saves a report in the output directory, beside the reports of other selections.

One report is at the top level, and each other one is in `runs/NAME/`. The top-level
`certificates/` also has a copy of the others' certificates, where their paths are free.
"""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kmono_verify.errors import InputError
from kmono_verify.reporting.file_names import assign_certificate_paths, assign_proof_paths
from kmono_verify.reporting.model import Report
from kmono_verify.reporting.output_directory import FORMAT_1_RUN, Manifest, OutputDirectory
from kmono_verify.reporting.selection import BUILT_IN_SOURCE, Selection
from kmono_verify.reporting.stored import read_report
lazy from kmono_verify.reporting.files import render_report_files

_RUNS = "runs/"
_SHARED_DIRECTORIES = ("certificates/", "proofs/")


@dataclass(frozen=True)
class SavedReport:
    index_page: Path
    notes: list[str]  # for the user, on any file that is not at its usual path


def get_run_directory(output_directory: Path, selection: Selection) -> Path:
    """Where the selection's report is, unless it is at the top level."""
    return output_directory / _RUNS / selection.name


def save_report(report: Report, directory: OutputDirectory, selection: Selection) -> SavedReport:
    """Write the whole report, or raise `InputError` with a warning about the earlier ones."""
    try:
        files = {name: text.encode() for name, text in render_report_files(report).items()}
        with directory.lock() as manifest:
            return _save_files(report, files, directory, manifest, selection)
    except Exception as error:
        raise InputError(
            f"the report was NOT written ({type(error).__name__}: {error}); "
            f"any report in {directory.path} is from an earlier run"
        ) from error


def _save_files(
    report: Report,
    files: dict[str, bytes],
    directory: OutputDirectory,
    manifest: Manifest,
    selection: Selection,
) -> SavedReport:
    root, run = directory.path, selection.name
    top_run = manifest.get("report.json", run)
    top_report = None
    if top_run != run:
        with suppress(InputError):  # a report that cannot be read is kept
            top_report = read_report(root)
    replaced_runs = {run}
    if top_run == FORMAT_1_RUN and top_report and _is_rerun(report, selection, top_report):
        replaced_runs.add(top_run)
    kept = {name: owner for name, owner in manifest.items() if owner not in replaced_runs}
    moved: dict[str, bytes] = {}
    notes = []
    is_top_level = top_run in replaced_runs or _supersedes(report, selection, top_run, top_report)
    if is_top_level:
        for name, owner in list(kept.items()):
            if owner == top_run:
                moved[f"{_RUNS}{owner}/{name}"] = (root / name).read_bytes()
            if not name.startswith((_RUNS, *_SHARED_DIRECTORIES)):
                del kept[name]
        if moved:
            notes.append(f"The earlier report is now in {root / _RUNS / top_run}.")
        written, report_directory = files, root
    else:
        report_directory = get_run_directory(root, selection)
        notes.append(f"{root / 'index.html'} is unchanged: it is the report of another selection.")
        written = {f"{_RUNS}{run}/{name}": data for name, data in files.items()}
        for name in (name for name in files if name.startswith(_SHARED_DIRECTORIES)):
            if kept.get(name) != top_run:
                written[name] = files[name]
            elif (root / name).read_bytes() != files[name]:
                notes.append(
                    f"{root / name} is that report's. This run's: {report_directory / name}"
                )
    if report.command is None:  # a copy of a certificate is outdated once its claim is run again
        ids = _get_ids(report)
        for name in (*assign_certificate_paths(ids).values(), *assign_proof_paths(ids).values()):
            owner = kept.get(name, run)
            is_same_source = Selection.parse(owner).source in (selection.source, FORMAT_1_RUN)
            if is_same_source and (is_top_level or owner != top_run):
                kept.pop(name, None)
    owners = kept | dict.fromkeys(moved, top_run) | dict.fromkeys(written, run)
    directory.commit(owners, moved | written)
    return SavedReport(report_directory / "index.html", notes)


def _supersedes(
    report: Report, selection: Selection, top_run: str, top_report: Report | None
) -> bool:
    """Whether `report` includes everything that the top-level report of another run selected."""
    if selection == Selection(BUILT_IN_SOURCE):
        return True
    top_selection = Selection.parse(top_run)
    is_subset_of_same_source = top_selection.source == selection.source and top_selection.subset
    if is_subset_of_same_source and not selection.subset:
        return True
    return (
        bool(is_subset_of_same_source or top_run == FORMAT_1_RUN)
        and top_report is not None
        and _get_ids(top_report) <= _get_ids(report)
    )


def _is_rerun(report: Report, selection: Selection, earlier: Report) -> bool:
    """Infer this from the reports, for a directory of format 1, which records no selection."""
    if report.command or earlier.command:
        targets = {(each.command or "").partition(" --max-d")[0] for each in (report, earlier)}
        return len(targets) == 1
    return _get_user_modules(report) == _get_user_modules(earlier) and (
        not selection.subset or _get_ids(report) == _get_ids(earlier)
    )


def _get_ids(report: Report) -> set[str]:
    return {claim.id for claim in report.claims}


def _get_user_modules(report: Report) -> set[str]:
    return {claim.module for claim in report.claims if "/" not in claim.module}
