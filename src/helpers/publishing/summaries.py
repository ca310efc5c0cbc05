"""What `study` and `identify` say: as JSON, and in sentences that the report shares."""

from typing import Any

import pandas as pd

from helpers.errors import some
from helpers.identification.extraction import dropped_note
from helpers.identification.tasks import FolderStudy, Identified
from helpers.publishing.system_tables import score_table
from helpers.settings import SYSTEMS

_SPLITS = {
    "folder": "Split by folder: whole subfolders were held out, so no test take shares a file or "
    "a subfolder with a training take.",
    "file": "Split by file: whole files were held out, so no test take shares a file with a "
    "training take. Files from one sitting can still fall on both sides, which flatters the "
    "scores; to prevent that, give each sitting a subfolder.",
    "take": "Split by take: each speaker has one file of each unit, so test and training takes "
    "come from the same recording, which flatters the scores.",
    "mixed": "Split by subfolder or by file where a speaker has several of a unit, and otherwise "
    "by take. Test and training takes from one sitting flatter the scores.",
}
STUDY_LIMITS = (
    "Scores are means over ten splits. The 95% intervals in brackets allow for the splits and the "
    "number of takes, not for other speakers or other days. If each speaker had their own phone or "
    "room, the systems may be recognising those. These are not error rates for casework."
)
IDENTIFY_LIMITS = (
    "A score is not a probability, and a name is not forensic evidence: a stranger with a similar "
    "voice or the same phone can be named, and an enrolled speaker on another phone can be missed."
)
_SHOWN = 10


def protocol(study: FolderStudy) -> str:
    """Say how the takes were split, and whether any test take was filtered."""
    selection = (
        "Takes were selected by their true label before the split, as in the paper, so odd test "
        "takes were removed and the scores are too high."
        if study.select_first
        else "No test take was filtered by its label or seen in training."
    )
    return f"{_SPLITS[study.split_by]} {selection}"


def counts(study: FolderStudy) -> str:
    """Say how much was found."""
    found = study.extraction
    takes, units = found.takes, len(found.takes.units)
    text = (
        f"{len(takes.speakers)} speakers, {units} unit{'s' * (units > 1)} "
        f"({some(takes.units, ', ')}) and "
        f"{len(takes.segments):,} takes in {len(found.files):,} files{dropped_note(found.sounds)}."
    )
    if study.select_first:
        text += f" Selection kept {len(study.comparison.takes.segments):,} takes."
    return " ".join([text, *study.notes])


def study_json(study: FolderStudy) -> dict[str, Any]:
    """Return the object that `study --json` prints."""
    found = study.extraction
    scores: dict[str, Any] = {}
    for name, column in (("f1", "f1"), ("single_accuracy", "single")):
        estimates = study.comparison.estimates(column)
        scores[name] = {system: estimates[system].mean for system in SYSTEMS}
        scores[f"{name}_interval"] = {s: [estimates[s].low, estimates[s].high] for s in SYSTEMS}
    return {
        "speakers": len(found.takes.speakers),
        "segments": len(found.takes.segments),
        "units": found.takes.units,
        **scores,
        "speaker_names": found.takes.speakers,
        "files": len(found.files),
        "splits": len(study.comparison.outcomes),
        "split_by": study.split_by,
        "protocol": protocol(study),
        "dropped": _dropped(found.sounds).to_dict("records"),
        "ignored": found.ignored,
        "notes": study.notes,
        "parameters": parameters(study),
    }


def parameters(study: FolderStudy) -> dict[str, Any]:
    """Return what it takes to run the study again."""
    own = {"threshold": study.threshold, "seed": study.seed, "select_first": study.select_first}
    return study.options._asdict() | own


def study_text(study: FolderStudy) -> str:
    """Return what `study` prints for a reader."""
    found, table = study.extraction, score_table(study.comparison).reset_index()
    rows = [table.columns, *table.to_numpy()]
    left_out = [f"Ignored {name}: {why}" for name, why in found.ignored.items()] + [
        f"Dropped {file} {start:.2f} to {end:.2f} s: {why}"
        for file, start, end, why in _dropped(found.sounds).to_numpy()
    ]
    if len(left_out) > _SHOWN:
        left_out[_SHOWN:] = [f"and {len(left_out) - _SHOWN} more, which --out and --json list"]
    paragraphs = [
        "\n".join([counts(study), *left_out]),
        protocol(study),
        "\n".join(f"{system:10}{f1:32}{single}" for system, f1, single in rows),
        STUDY_LIMITS,
    ]
    return "\n\n".join(paragraphs)


def identify_json(result: Identified) -> dict[str, Any]:
    """Return the object that `identify --json` prints."""
    answer = result.answer
    return {
        "speaker": answer.speaker,
        "ranking": [{"speaker": who, "score": score} for who, score in answer.ranking],
        "threshold": answer.threshold,
        "units": answer.units,
        "statement": _verdict(result),
        "dropped": _dropped(result.probes.sounds).to_dict("records"),
        "notes": [*result.notes, IDENTIFY_LIMITS],
    }


def identify_text(result: Identified) -> str:
    """Return what `identify` prints for a reader."""
    answer = result.answer
    ranking = [f"{score:6.2f}  {who}" for who, score in answer.ranking[:_SHOWN]]
    basis = (
        f"A name needs a score of {answer.threshold:.2f} from these units: "
        f"{', '.join(answer.units)}{dropped_note(result.probes.sounds)}."
    )
    paragraphs = [[_verdict(result), *result.notes], [" Score  Speaker", *ranking], [basis]]
    return "\n\n".join([*map("\n".join, paragraphs), IDENTIFY_LIMITS])


def _verdict(result: Identified) -> str:
    answer = result.answer
    if answer.speaker is None:
        return f"None of them: {answer.doubt}."
    return f"Best match among the {len(answer.scores)} enrolled speakers: {answer.speaker}"


def _dropped(sounds: pd.DataFrame) -> pd.DataFrame:
    dropped = sounds.loc[sounds["dropped"] != "", ["file", "start", "end", "dropped"]]
    return dropped.rename(columns={"dropped": "reason"}).round(3)
