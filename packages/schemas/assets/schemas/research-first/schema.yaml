name: research-first
version: 1
description: Find out what is true before proposing anything.
artifacts:
  - id: research
    generates: research.md
    description: What is known, and how it is known.
    template: research.md
    instruction: |
      Answer the question from the code, the documents and experiments. Give a source for each finding, and
      keep what you confirmed apart from what you suppose. Change no code, and propose nothing yet.
  - id: proposal
    generates: proposal.md
    description: What to do about it.
    template: proposal.md
    requires: [research]
    instruction: |
      Recommend one course of action. Tie each reason to a finding of the research, and say which open
      question could overturn it.
