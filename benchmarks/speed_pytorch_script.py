"""A tight PyTorch script for the `cnn` network: python speed_pytorch_script.py MNIST.npz OUT.pt"""

import sys

import numpy as np
import torch
from torch import nn

torch.manual_seed(0)
torch.set_flush_denormal(True)
stored = np.load(sys.argv[1])
x, y = torch.from_numpy(stored["images"])[:, None] / 255, torch.from_numpy(stored["labels"]).long()
network = nn.Sequential(
    *(nn.Conv2d(1, 16, 5), nn.MaxPool2d(2), nn.ReLU(), nn.Conv2d(16, 32, 5), nn.MaxPool2d(2), nn.ReLU()),
    *(nn.Dropout(0.25), nn.Flatten(), nn.Linear(512, 128), nn.ReLU(), nn.Linear(128, 10)),
).to(memory_format=torch.channels_last)
optimizer = torch.optim.Adam(network.parameters(), fused=True)
batches = [batch for _ in range(2) for batch in torch.randperm(len(x)).split(64)]
for step, batch in enumerate(batches):
    optimizer.param_groups[0]["lr"] = 5e-3 * min((step + 1) / (0.15 * len(batches)), 1 - step / len(batches))
    optimizer.zero_grad()
    nn.functional.cross_entropy(network(x[batch]), y[batch]).backward()
    optimizer.step()
torch.save(network.state_dict(), sys.argv[2])
