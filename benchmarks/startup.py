"""How soon the command line answers, and what a first rewrite costs beyond importing torch.

python benchmarks/startup.py data/models/graft data/models/pto
"""

import resource
import subprocess
import sys
import time

REPEATS = 3
FIRST_REWRITE = """
import sys, restyle
model = restyle.load(sys.argv[1])
for style in model.styles:
    model.transfer("The soup was cold.", to=style)
"""


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(*arguments: str) -> tuple[float, float]:
    """The least wall and CPU seconds of a fresh Python process."""
    walls, cpus = [], []
    for _ in range(REPEATS):
        wall, cpu = time.perf_counter(), children_cpu_seconds()
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
        walls.append(time.perf_counter() - wall)
        cpus.append(children_cpu_seconds() - cpu)
    return min(walls), min(cpus)


def main(*models: str) -> None:
    def show(name: str, wall: float, cpu: float) -> None:
        print(f"{wall:6.2f} s wall {cpu:6.2f} s CPU  {name}")

    show("restyle --help", *measure("-m", "restyle", "--help"))
    torch_wall, torch_cpu = measure("-c", "import torch")
    show("import torch", torch_wall, torch_cpu)
    for model in models:
        wall, cpu = measure("-c", FIRST_REWRITE, model)
        show(f"beyond that, a first rewrite with {model}", wall - torch_wall, cpu - torch_cpu)


if __name__ == "__main__":
    main(*sys.argv[1:])
