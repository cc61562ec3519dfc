"""`melonink explain`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from melonink.cli import options, terminal
from melonink.errors import InputError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from melonink import explain as library
    from melonink.model import Model


def explain(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A picture or a table.  [default: a 2 from MNIST]")
    ] = None,
    model_path: Annotated[
        Path | None,
        typer.Option(
            "--model", metavar="MODEL", help="One hidden sigmoid layer.  [default: the bundled book model]"
        ),
    ] = None,
    label: Annotated[
        str | None,
        typer.Option(metavar="N", help="The target.  [default: the row's label, or the network's answer]"),
    ] = None,
    learning_rate: Annotated[float, typer.Option(metavar="X", help="The book's eta.")] = 0.1,
    unit: Annotated[
        int | None, typer.Option(metavar="H", help="The hidden unit to follow.  [default: the largest e]")
    ] = None,
    pixel: Annotated[
        int | None, typer.Option(metavar="I", help="The input to follow.  [default: one amid the ink]")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Take one step of backpropagation and show its numbers.

    The step is taken on a copy; the model file stays as it is.
    """
    from melonink import explain as library
    from melonink.model import load

    model = library.book_model() if model_path is None else load(model_path)
    weights = library.weights_of(model.network)
    image, own_label = (library.unsure_digits()["2"], None) if file is None else _example(file, model)
    named = own_label if label is None else label
    step = library.take_step(weights, *library.example(model, image, named), learning_rate)
    path = step.path(i=pixel, h=unit)
    label = model.classes[path.j]
    if model.network.architecture.loss != "squared":
        terminal.note("This model was trained on softmax outputs; here they are the book's sigmoids.")
    if named is None:
        terminal.note(f"The target is the network's own answer, {label}; --label sets another.")
    if as_json:
        head = {"label": label, "classes": model.classes}
        terminal.say_json(head | step.numbers() | library.account(step, path))
    else:
        _show_digit(image)
        _show_equations(step, path)
        _show_outputs(step, model.classes)


def _example(file: Path, model: "Model") -> tuple["NDArray[np.uint8]", str | None]:
    from melonink import data

    if data.is_picture(file):
        image, label = model.prepare(file), None
    else:
        dataset = data.load(file, split="test", ink=model.ink)
        terminal.note(*dataset.warnings)
        if len(dataset) > 1:
            terminal.note(f"{file} holds {len(dataset):,} examples; this is the first.")
        image = dataset.images[0]
        label = None if dataset.labels is None else dataset.classes[dataset.labels[0]]
    if image.min() == image.max():
        raise InputError(f"{file} is blank; give a picture of one digit.")
    return image, label


def _show_digit(image: "NDArray[np.uint8]") -> None:
    """A character is twice as tall as wide, so it stands for two pixels."""
    for row in image.reshape(-1, 2, image.shape[1]).mean(axis=1):
        if row.any():
            terminal.say("".join(" .:+#"[int(shade) * 5 // 256] for shade in row).rstrip())


def _show_equations(step: "library.Step", path: "library.Path") -> None:
    from melonink.explain.chain import through_v, through_w
    from melonink.explain.notation import figure
    from melonink.explain.stages import stages

    terminal.say(f"\nFollowing input i = {path.i}, hidden unit h = {path.h} and output j = {path.j}.\n")
    for stage in stages(step, path):
        lines = filter(None, [stage.equation, stage.worked, stage.update])
        terminal.say(f"{stage.reference:10}" + f"\n{'':10}".join(lines) + "\n")
    for chain in (through_w(step, path), through_v(step, path)):
        terminal.say(f"The chain rule for ∂E_k/∂{chain.weight}")
        rows = [(f"{factor.derivative} = {factor.formula}", factor.value) for factor in chain.factors]
        for name, value in [
            *rows,
            ("their product", chain.product),
            ("by finite difference", chain.measured),
        ]:
            terminal.say(f"  {name:34}{figure(value):>11}")
        terminal.say("")


def _show_outputs(step: "library.Step", classes: tuple[str, ...]) -> None:
    from melonink.explain.notation import figure

    rows = zip(classes, step.y, step.y_hat, step.g, step.y_hat_after, strict=True)
    for row in [("class", "y", "ŷ", "g", "new ŷ"), *((name, *map(figure, values)) for name, *values in rows)]:
        terminal.say("{:>7}{:>4}{:>12}{:>12}{:>12}".format(*row))
    before, after = figure(step.loss_before), figure(step.loss_after)
    terminal.say(f"\nWith η = {step.eta:g}, this step takes E_k from {before} to {after}.")
