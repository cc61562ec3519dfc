"""The peers of `speed.py`, each in its best honest form.

A trainer here takes a case and returns two functions: one trains for an epoch, the other predicts classes.
"""

import numpy as np

from melonink.engine.layers import Activation, BatchNorm, Conv, Dense, Dropout, Pool


def torch_network(architecture):
    from torch import nn

    modules = []
    for layer, shape in zip(architecture.layers, architecture.input_shapes, strict=True):
        match layer:
            case Dense(units):
                modules += [nn.Flatten()] * (len(shape) == 3) + [nn.Linear(int(np.prod(shape)), units)]
            case Conv(channels, size, same):
                modules.append(nn.Conv2d(shape[-1], channels, size, padding=size // 2 * same))
            case Pool(size):
                modules.append(nn.MaxPool2d(size))
            case BatchNorm():
                modules.append((nn.BatchNorm2d if len(shape) == 3 else nn.BatchNorm1d)(shape[-1]))
            case Dropout(rate):
                modules.append(nn.Dropout(rate))
            case Activation(name):
                modules.append({"relu": nn.ReLU, "sigmoid": nn.Sigmoid, "tanh": nn.Tanh}[name]())
    return nn.Sequential(*modules)


def pytorch(case, x, labels, threads):
    import torch
    from torch.nn import functional

    torch.manual_seed(0)
    network = torch_network(case.architecture).to(memory_format=torch.channels_last)
    optimizer = {
        "sgd": lambda p: torch.optim.SGD(p, case.rate, fused=True),
        "momentum": lambda p: torch.optim.SGD(p, case.rate, momentum=case.momentum, fused=True),
        "rmsprop": lambda p: torch.optim.RMSprop(p, case.rate, alpha=0.9, foreach=True),
        "adam": lambda p: torch.optim.Adam(p, case.rate, fused=True),
    }[case.optimizer](network.parameters())
    images = torch.from_numpy(x)[:, None].contiguous(memory_format=torch.channels_last)
    squared = case.architecture.loss == "squared"
    targets = torch.from_numpy(np.eye(10, dtype=np.float32)[labels] if squared else labels.astype(np.int64))

    def epoch():
        torch.set_num_threads(threads)
        torch.set_flush_denormal(True)
        network.train()
        for batch in torch.randperm(len(x)).split(case.batch_size):
            z, y = network(images[batch]), targets[batch]
            if squared:
                loss = functional.mse_loss(z.sigmoid(), y, reduction="sum") / (2 * len(batch))
            else:
                loss = functional.cross_entropy(z, y)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        torch.set_flush_denormal(False)

    def predict(x):
        with torch.inference_mode():
            return (
                torch.cat([network.eval()(part) for part in torch.from_numpy(x)[:, None].split(500)])
                .argmax(1)
                .numpy()
            )

    return epoch, predict


def jax_forward(architecture, tensors, x, key=None):
    """Batch norm always uses the statistics of `x`, which spares JAX the running averages."""
    import jax

    x = x[..., None]
    for index, layer in enumerate(architecture.layers):
        own = {name.split(".")[1]: tensor for name, tensor in tensors.items() if name.startswith(f"{index}.")}
        match layer:
            case Dense():
                x = x.reshape(len(x), -1) @ own["weight"] + own["bias"]
            case Conv(_, _, same):
                padding, layout = "SAME" if same else "VALID", ("NHWC", "HWIO", "NHWC")
                x = (
                    jax.lax.conv_general_dilated(x, own["weight"], (1, 1), padding, dimension_numbers=layout)
                    + own["bias"]
                )
            case Pool(size):
                height, width = x.shape[1] // size, x.shape[2] // size
                x = (
                    x[:, : height * size, : width * size]
                    .reshape(len(x), height, size, width, size, -1)
                    .max((2, 4))
                )
            case BatchNorm():
                x = jax.nn.standardize(x, tuple(range(x.ndim - 1))) * own["scale"] + own["shift"]
            case Dropout(rate) if key is not None:
                x = x * jax.random.bernoulli(jax.random.fold_in(key, index), 1 - rate, x.shape) / (1 - rate)
            case Activation(name):
                x = getattr(jax.nn, name)(x)
    return x


def jax(case, x, labels, scan):
    """With `scan`, the epoch is one compiled loop; without, each step is compiled, which threads better."""
    import jax
    import optax

    architecture, rng = case.architecture, np.random.default_rng(0)
    optimizer = {
        "sgd": optax.sgd(case.rate),
        "momentum": optax.sgd(case.rate, case.momentum),
        "rmsprop": optax.rmsprop(case.rate),
        "adam": optax.adam(case.rate),
    }[case.optimizer]
    tensors = jax.device_put(dict(case.network().tensors))
    state = tensors, optimizer.init(tensors), jax.random.key(0)
    data = jax.device_put((x, np.eye(10, dtype=np.float32)[labels]))

    def loss(tensors, x, y, key):
        z = jax_forward(architecture, tensors, x, key)
        if architecture.loss == "squared":
            return ((jax.nn.sigmoid(z) - y) ** 2).sum(1).mean() / 2
        return optax.softmax_cross_entropy(z, y).mean()

    def step(state, batch, data):
        tensors, memory, key = state
        if any(isinstance(layer, Dropout) for layer in architecture.layers):
            key = jax.random.fold_in(key, 0)
        steps, memory = optimizer.update(jax.grad(loss)(tensors, data[0][batch], data[1][batch], key), memory)
        return optax.apply_updates(tensors, steps), memory, key

    def steps(state, batches, data):
        return jax.lax.scan(lambda state, batch: (step(state, batch, data), None), state, batches)[0]

    compiled = jax.jit(steps if scan else step, donate_argnums=0)

    def epoch():
        nonlocal state
        batches = rng.permutation(len(x))[: len(x) - len(x) % case.batch_size].reshape(-1, case.batch_size)
        for part in [batches] if scan else batches:
            state = compiled(state, part, data)
        jax.block_until_ready(state)

    def predict(x):
        forward = jax.jit(lambda tensors, part: jax_forward(architecture, tensors, part).argmax(1))
        return np.concatenate([forward(state[0], part) for part in np.split(x, len(x) // 500)])

    return epoch, predict


def scikit_learn(case, x, labels):
    """Its only loss for classes is cross-entropy."""
    from sklearn.neural_network import MLPClassifier

    hidden = case.architecture.hidden
    classifier = MLPClassifier(
        [layer.units for layer in hidden if isinstance(layer, Dense)],
        activation=hidden[1].name.replace("sigmoid", "logistic"),
        solver="adam" if case.optimizer == "adam" else "sgd",
        alpha=0,
        batch_size=case.batch_size,
        learning_rate_init=case.rate,
        momentum=case.momentum,
        nesterovs_momentum=False,
        random_state=0,
    )
    rows = x.reshape(len(x), -1)
    return (
        lambda: classifier.partial_fit(rows, labels, classes=range(10)),
        lambda x: classifier.predict(x.reshape(len(x), -1)),
    )


def saved_pytorch_answers(architecture, path, x):
    import torch

    network = torch_network(architecture)
    network.load_state_dict(torch.load(path))
    return network(torch.from_numpy(x)[:, None]).argmax(1).numpy()
