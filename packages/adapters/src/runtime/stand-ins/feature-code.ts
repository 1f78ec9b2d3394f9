// Stands for the lazily loaded code of every feature in the hook and the policy program, which only judge writes.

throw new Error('judging a write must not load a feature');
