# The networks that the methods share. A budget ends at `steps` or after `epochs` passes, whichever comes first.
# `defaults` is the preset `standard`. Each other entry holds only its differences.
defaults:
  pretrain:
    forward: {embedding: 128, hidden: 256, dropout: 0.35, adaptive: true, budget: {steps: 5600, epochs: 10, batch: 96, rate: 0.005}}
    backward: {embedding: 128, hidden: 256, dropout: 0.35, adaptive: true, budget: {steps: 5600, epochs: 10, batch: 96, rate: 0.005}}
    classifier: {embedding: 64, hidden: 64, unknown: 0.02, budget: {steps: 4000, epochs: 5, batch: 96, rate: 0.004}}
    stop: {embedding: 64, hidden: 64, unknown: 0.15, budget: {steps: 3000, epochs: 5, batch: 96, rate: 0.004}}

quick:
  pretrain:
    forward: {embedding: 48, hidden: 96, dropout: 0.1, budget: {steps: 500, epochs: 8, batch: 48, rate: 0.01}}
    backward: {embedding: 48, hidden: 96, dropout: 0.1, budget: {steps: 500, epochs: 8, batch: 48, rate: 0.01}}
    classifier: {embedding: 32, hidden: 32, budget: {steps: 400, epochs: 6, batch: 48, rate: 0.01}}
    stop: {embedding: 32, hidden: 32, budget: {steps: 400, epochs: 6, batch: 48, rate: 0.01}}

faithful:
  pretrain:
    forward: {embedding: 96, hidden: 128, dropout: 0.1, adaptive: false, budget: {steps: 5000, epochs: 15, rate: 0.008}}
    backward: {embedding: 96, hidden: 128, dropout: 0.1, budget: {steps: 5000, epochs: 15, rate: 0.008}}
    classifier: {unknown: 0.0, budget: {steps: 3000, epochs: 6}}
    stop: {unknown: 0.3, budget: {epochs: 6}}
  data: {vocabulary_limit: 5000}

paper:
  pretrain:
    forward: {embedding: 256, hidden: 512, dropout: 0.1, adaptive: false, budget: {steps: 60000, epochs: 15, batch: 128, rate: 0.001}}
    backward: {embedding: 256, hidden: 512, dropout: 0.1, adaptive: false, budget: {steps: 60000, epochs: 15, batch: 128, rate: 0.001}}
    classifier: {embedding: 100, hidden: 512, unknown: 0.0, budget: {steps: 20000, batch: 128, rate: 0.0005}}
    stop: {embedding: 100, hidden: 512, unknown: 0.3, budget: {steps: 20000, batch: 128, rate: 0.0005}}
