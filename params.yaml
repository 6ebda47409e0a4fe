# Every setting of the pipeline. docs/settings.md explains how the sections fit together.
format: 1
code: restyle  # where DVC finds the source that the stages depend on
seed: 1
threads: 1  # for each stage; results repeat exactly for the same seed and thread count
device: auto  # auto (CUDA when present), cpu, cuda, cuda:N or mps

data:
  {}

preset: quick  # quick, standard or paper: see `presets` below

# Models to train. Other keys override the preset's settings for the method.
systems:
  graft: {method: graft}
  pto: {method: pto}
  tsst: {method: tsst}
  tsst-sparse: {method: tsst, retriever: sparse}
  tsst-random: {method: tsst, retriever: random}

# A system's weights, decoded another way. Other keys override `decoding`.
variants:
  {}

# Outputs made elsewhere, to score beside ours.
external:
  {}

decoding:
  graft:
    {}
  pto:
    {}
  tsst:
    {}

evaluation:
  {}

report:
  {}

release:
  {}

# A budget ends at `steps` or after `epochs` passes over the corpus, whichever comes first.
presets:
  quick:
    pretrain:
      forward:
        {embedding: 48, hidden: 96, dropout: 0.1, budget: {steps: 500, epochs: 8, batch: 48, rate: 0.01}}
      backward:
        {embedding: 48, hidden: 96, dropout: 0.1, budget: {steps: 500, epochs: 8, batch: 48, rate: 0.01}}
      classifier:
        {embedding: 32, hidden: 32, unknown: 0.02, budget: {steps: 400, epochs: 6, batch: 48, rate: 0.01}}
      stop:
        {embedding: 32, hidden: 32, unknown: 0.15, budget: {steps: 400, epochs: 6, batch: 48, rate: 0.01}}
    judges:
      {}
    graft:
      {}
    pto:
      {}
    tsst:
      {}

  standard:
    pretrain:
      forward:
        {embedding: 128, hidden: 256, dropout: 0.35, budget: {steps: 5600, epochs: 10, batch: 96, rate: 0.005}}
      backward:
        {embedding: 128, hidden: 256, dropout: 0.35, budget: {steps: 5600, epochs: 10, batch: 96, rate: 0.005}}
      classifier:
        {embedding: 64, hidden: 64, unknown: 0.02, budget: {steps: 4000, epochs: 5, batch: 96, rate: 0.004}}
      stop:
        {embedding: 64, hidden: 64, unknown: 0.15, budget: {steps: 3000, epochs: 5, batch: 96, rate: 0.004}}
    judges:
      {}
    graft:
      {}
    pto:
      {}
    tsst:
      {}

  paper:
    pretrain:
      forward:
        {embedding: 256, hidden: 512, dropout: 0.1, budget: {steps: 60000, epochs: 15, batch: 128, rate: 0.001}}
      backward:
        {embedding: 256, hidden: 512, dropout: 0.1, budget: {steps: 60000, epochs: 15, batch: 128, rate: 0.001}}
      classifier:
        {embedding: 100, hidden: 512, unknown: 0.0, budget: {steps: 20000, epochs: 5, batch: 128, rate: 0.0005}}
      stop:
        {embedding: 100, hidden: 512, unknown: 0.3, budget: {steps: 20000, epochs: 5, batch: 128, rate: 0.0005}}
    judges:
      {}
    graft:
      {}
    pto:
      {}
    tsst:
      {}
