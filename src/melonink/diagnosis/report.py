"""The report's markup. Whatever a user named or typed passes through `escape`."""

import os
import tomllib
from collections.abc import Callable, Iterable
from functools import partial
from html import escape
from pathlib import Path

from melonink import display, files
from melonink.data import Dataset
from melonink.diagnosis.evaluation import LARGEST_MATRIX
from melonink.diagnosis.findings import Diagnosis, Example
from melonink.diagnosis.neighbors import nearest, training_data
from melonink.errors import InputError

MOST_SUSPECTS, MOST_PAIRS = 300, 40

_WORDS = tomllib.loads(Path(__file__).with_name("report.toml").read_text("utf-8"))
_HEAD = f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>melonink</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<script>if (navigator.language.startsWith("zh")) document.documentElement.lang = "zh";</script>
<style>{Path(__file__).with_name("report.css").read_text("utf-8")}</style>"""


def write_report(diagnosis: Diagnosis, path: files.PathLike, threads: int | None = None) -> None:
    if not isinstance(diagnosis, Diagnosis):
        raise InputError("A report is written from what `melonink.diagnose` returns.")
    if Path(path).suffix.lower() not in (".html", ".htm"):  # or `--report drawings.csv` would destroy data
        raise InputError(f"{path} is the report to write, so end its name in .html.")
    files.write_atomically(path, render(diagnosis, threads))


def render(diagnosis: Diagnosis, threads: int | None = None) -> bytes:
    """Files are named without the folder that they share, since a report is for handing out."""
    model, score = diagnosis.model, diagnosis.evaluation
    suspects, mistakes = diagnosis.suspects, diagnosis.mistakes
    misread = mistakes + [one for cell in diagnosis.cells.values() for one in cell if one.label != one.answer]
    training = training_data(model) if misread else None
    found = nearest(model.network, [one.image for one in misread], training, threads) if training else []
    gallery = partial(_gallery, _shared_folder(diagnosis.dataset), dict(zip(misread, found, strict=False)))

    left_out = len(suspects) - MOST_SUSPECTS
    body = [
        f"<h1>{_say('title')}</h1>",
        _line("score", accuracy=f"{score.accuracy:.2%}", count=f"{score.count:,}"),
        _line("subject", layers=model.layers or "–"),
        _line("unknown", classes=", ".join(score.unknown[:10])) if score.unknown else "",
        _confusion(diagnosis, gallery),
        _section(
            "suspects",
            _line("suspects_lead" if suspects else "no_suspects"),
            gallery(suspects[:MOST_SUSPECTS], "suspect"),
            _line("more", count=f"{left_out:,}") if left_out > 0 else "",
        ),
        _section(
            "mistakes",
            _line("no_mistakes" if not mistakes else "mistakes_lead" if training else "no_training"),
            gallery(mistakes, "mistake"),
        ),
    ]
    return f"{_HEAD}<main>{''.join(body)}</main></html>".encode(errors="replace")


def _confusion(diagnosis: Diagnosis, gallery: Callable[[Iterable[Example], str], str]) -> str:
    """Each number links to its pictures, which the style sheet shows only while they are the target."""
    score, counts, opened = diagnosis.evaluation, diagnosis.evaluation.counts, list[str]()

    def cell(label: str, answer: str) -> str:
        if not (count := score.pairs[label, answer]):
            return "<td>·</td>"
        examples, anchor = diagnosis.cells[label, answer], f"cell-{len(opened)}"
        title = _say("cell", label=label, answer=answer, shown=len(examples), count=f"{count:,}")
        opened.append(f'<div class="cell" id="{anchor}"><h3>{title}</h3>{gallery(examples, "mistake")}</div>')
        tint = f'style="--tint:{10 + 40 * (count / counts[label]) ** 0.4:.0f}%"'
        look = 'class="right"' if label == answer else tint
        return f'<td><a href="#{anchor}" {look}>{count:,}</a></td>'

    if len(score.classes) > LARGEST_MATRIX:
        kind, header = "pairs", [_say("label"), _say("answer"), _say("pictures")]
        rows = [
            f"<th>{escape(label)}</th><th>{escape(answer)}</th>{cell(label, answer)}"
            for label, answer, _ in score.commonest_mistakes(MOST_PAIRS)
        ]
    else:
        kind, header = "matrix", [_say("label"), *map(escape, score.classes), _say("accuracy")]
        rows = [
            f"<th>{escape(label)}</th>{''.join(cell(label, answer) for answer in score.classes)}"
            f"<td>{accuracy:.1%}</td>"
            for label, accuracy in score.per_class.items()
        ]
    head, body = "".join(f"<th>{name}</th>" for name in header), "".join(f"<tr>{row}</tr>" for row in rows)
    table = f'<div class="scroll"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
    return _section(kind, _line(f"{kind}_lead"), table, *opened)


def _gallery(
    folder: str, neighbors: dict[Example, Dataset], examples: Iterable[Example], caption: str
) -> str:
    def item(one: Example) -> str:
        near = neighbors.get(one)
        return (
            f'<li><img src="{display.data_url(one.image)}" alt=""><div>'
            f"{_say(caption, label=one.label, answer=one.answer)} ({one.confidence:.0%})"
            f"<small>{escape(one.source.removeprefix(folder))}</small>"
            f"{display.pictures(near.images, near.label_names, 32) if near else ''}</div></li>"
        )

    return f"<ul>{''.join(map(item, examples))}</ul>"


def _shared_folder(dataset: Dataset) -> str:
    folders = {path.parent for path in map(Path, set(dataset.sources.files)) if path.is_absolute()}
    try:
        return os.path.commonpath(list(folders)) + os.sep
    except ValueError:  # all paths are relative, or they are on different drives
        return ""


def _section(title: str, *parts: str) -> str:
    return f"<section><h2>{_say(title)}</h2>{''.join(parts)}</section>"


def _line(key: str, **values: object) -> str:
    return f"<p>{_say(key, **values)}</p>"


def _say(key: str, **values: object) -> str:
    english, chinese = (escape(text.format(**values)) for text in _WORDS[key])
    return f'<span lang="en">{english}</span><span lang="zh">{chinese}</span>'
