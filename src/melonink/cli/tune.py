"""`melonink tune`"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from melonink.cli import options, terminal
from melonink.errors import InputError

if TYPE_CHECKING:
    from optuna.trial import FrozenTrial


def tune(
    data: Annotated[
        list[str] | None, Argument(metavar="DATA", help="Files and folders to merge.  [default: mnist]")
    ] = None,
    trials: Annotated[
        int, Option(min=1, metavar="N", help="Trials in all, a study's earlier ones too.")
    ] = 20,
    workers: Annotated[
        int | None, Option(min=1, max=61, metavar="N", help="Trials at once.  [default: one a core]")
    ] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Train on this Dask cluster.")] = None,
    study: Annotated[
        Path | None, Option(metavar="PATH", help="The record to keep or go on with.  [default: a new one]")
    ] = None,
    preset: Annotated[str | None, Option(metavar="NAME", help="The recipe to vary, as for train.")] = None,
    layers: Annotated[str | None, Option(metavar="SPEC", help="Its hidden layers.")] = None,
    epochs: Annotated[int | None, Option(min=1, metavar="N", help="Epochs of each trial.")] = None,
    validation: Annotated[
        float | None, Option(min=0, max=0.9, metavar="FRACTION", help="The share that scores the trials.")
    ] = None,
    ink: options.Ink = None,
    seed: Annotated[int | None, Option(min=0, metavar="N", help="For the split, weights and search.")] = None,
    output: options.Output = None,
    as_json: options.Json = False,
) -> None:
    """Search for the best settings, and save the best model.

    Trials vary the optimizer, learning rate, width, dropout and augmentation. Ctrl-C saves the best so far.
    """
    from melonink.interop.sweep import Sweep  # first, since it says so if Optuna is missing

    # isort: split
    import optuna

    from melonink import files, training
    from melonink.interop.sweep_chart import chart
    from melonink.workspace import Workspace

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    data = data or []
    options.output_folder(output)
    if output and study and output.resolve() == study.resolve():
        raise InputError(f"The model would overwrite the study {study}; choose another output.")
    plan = training.plan(*data, preset=preset, layers=layers, epochs=epochs, ink=ink, seed=seed, validation=0)
    if validation is None:  # a thousand pictures, as far as the data can spare them
        validation = round(min(max(1000 / len(plan.examples.labels), 0.1), 0.35), 2)
    study = study or files.create_new(Workspace().root / "sweeps", "sweep", ".study", b"")
    sweep = Sweep(plan.examples, plan.recipe.changed(validation=validation), study)
    terminal.note(*plan.notes, f"The study {study} has {len(sweep.finished)} of {trials} trials.")

    try:
        for trial in sweep.run(trials, workers, scheduler):
            terminal.note(_describe(trial))
    except KeyboardInterrupt:
        terminal.note(f"Stopped. To go on, give the same command with --study {study}")

    model, best = replace(sweep.best_model(), data=plan.sources), sweep.study.best_trial
    path = options.save_model(model, output, "tuned")
    command = training.command(model.recipe, data, ink=ink)
    page = study.with_name(f"{study.name}.html")
    files.write_atomically(page, chart(sweep.study).encode())
    if as_json:
        terminal.say_json(
            {
                "model": str(path),
                "accuracy": best.value,
                "recipe": model.recipe.to_dict(),
                "command": command,
                "trials": len(sweep.finished),
                "pruned": sum(trial.state.name == "PRUNED" for trial in sweep.finished),
                "study": str(study),
                "chart": str(page),
            }
        )
    else:
        terminal.say(f"Best: {_describe(best)}\nRepeat: {command}\nChart: {page}\nModel: {path}")
    if len(sweep.finished) < trials:
        raise typer.Exit(130)


def _describe(trial: "FrozenTrial") -> str:
    recipe, epochs = trial.user_attrs["recipe"], len(trial.intermediate_values)
    if trial.state.name == "COMPLETE":
        outcome = f"{trial.value:.2%}"
    else:
        outcome = f"pruned after epoch {epochs}" if epochs else "diverged"
    settings = "{optimizer} at {learning_rate}, augment {augment}, {layers}".format(**recipe)
    return f"trial {trial.number}: {outcome} ({settings})"
