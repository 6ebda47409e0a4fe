"""The teacher itself, as a system. It learns nothing, and `restyle/distillation/` asks the teacher."""
