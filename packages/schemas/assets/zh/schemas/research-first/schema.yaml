name: research-first
description: 先查明事实，再提出方案。
artifacts:
  - id: research
    description: 已知的事实及其依据。
    instruction: |
      依据代码、文档和实验回答问题。每项发现都注明出处，并把已证实的与推测的分开。不要修改代码，也先不要提方案。
  - id: proposal
    description: 应当怎么做。
    instruction: |
      推荐一种做法。每条理由都要对应调研中的一项发现，并指出哪个未决问题可能推翻这个建议。
