"""A sweep as one HTML page that needs no network."""

from optuna import Study, visualization

_HEAD = '<!doctype html><html lang="en"><meta charset="utf-8"><title>melonink sweep</title>'
_SCORE = "validation accuracy"


def chart(study: Study) -> str:
    history = visualization.plot_optimization_history(study, target_name=_SCORE)
    epochs = visualization.plot_intermediate_values(study).update_xaxes(title="epoch", dtick=1)
    settings = visualization.plot_slice(study, target_name=_SCORE)
    figures = {
        "Each completed trial, and the best so far": history,
        "Every trial by epoch; those that end early were pruned": epochs.update_yaxes(title=_SCORE),
        "Each setting against the score": settings.update_traces(marker={"line": {"width": 1}, "size": 9}),
    }
    parts = (
        figure.update_layout(title=title, width=None, template="plotly_white")
        .update_yaxes(tickformat=".1%")
        .to_html(full_html=False, include_plotlyjs=figure is history, default_height="28rem")
        for title, figure in figures.items()
    )
    return f"{_HEAD}{''.join(parts)}</html>"
