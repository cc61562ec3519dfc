"""A sweep as one HTML page that needs no network."""

from optuna import Study, visualization


def chart(study: Study) -> str:
    accuracy = "validation accuracy"
    figures = [
        visualization.plot_optimization_history(study, target_name=accuracy).update_layout(
            title="Each completed trial, and the best so far"
        ),
        visualization.plot_intermediate_values(study).update_layout(
            title="Every trial by epoch; the short lines were pruned",
            xaxis_title="epoch",
            yaxis_title=accuracy,
        ),
        visualization.plot_slice(study, target_name=accuracy).update_layout(
            title="Each setting against the score", width=None
        ),
    ]
    parts = (
        figure.to_html(full_html=False, include_plotlyjs=figure is figures[0], default_height="28rem")
        for figure in figures
    )
    head = '<!doctype html><html lang="en"><meta charset="utf-8"><title>melonink sweep</title>'
    return head + "".join(parts) + "</html>"
