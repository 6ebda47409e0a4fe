from restyle.nn.loop import Run


class Remembering(Run):
    """A run that keeps a checkpoint of every step, in memory."""

    def __init__(self):
        super().__init__(seed=3)
        self.saved = {}

    def restore(self, phase):
        return self.saved.get(phase)

    def save(self, phase, state):
        self.saved[phase] = {name: tensor.clone() for name, tensor in state.items()}

    def checkpoint_due(self):
        return True
