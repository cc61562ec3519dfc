"""Try an idea on the book's algorithm, in plain NumPy: does BP learn faster with ReLU hidden units?

Only two lines of Fig. 5.8 change: b itself, and the derivative in 5.15. The rest comes from `textbook`.
"""

import numpy as np

from melonink import data, textbook


def forward(net, x):
    alpha = x @ net.v
    b = np.maximum(alpha - net.gamma, 0)  # in place of f(α − γ)
    beta = b @ net.w
    return alpha, b, beta, textbook.f(beta - net.theta)


def bp(net, x, y, eta):
    _, b, _, y_hat = forward(net, x)
    g, _ = textbook.backward(net, b, y_hat, y)
    e = (b > 0) * (net.w @ g)  # in place of b (1 − b) Σ w g
    return textbook.changes(x, b, g, e, eta)


train, test = data.mnist("train").take(slice(2000)), data.mnist("test")
for name, answer, change in [("sigmoid", textbook.forward, textbook.bp), ("ReLU", forward, bp)]:
    net = textbook.start(784, 32, 10, np.random.default_rng(0), -0.1, 0.1)
    for image, label in zip(train.images, train.labels, strict=True):
        net = textbook.update(net, change(net, image.ravel() / 255, np.eye(10)[label], eta=0.1))
    *_, y_hat = answer(net, test.images.reshape(-1, 784) / 255)
    print(f"{name}: {np.mean(y_hat.argmax(axis=1) == test.labels):.1%} after {len(train)} examples")
