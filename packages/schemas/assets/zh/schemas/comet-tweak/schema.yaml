name: comet-tweak
description: 小幅调整，不写设计和计划，但仍需要证据和报告。
artifacts:
  - id: proposal
    instruction: 用几行说明要改成什么样，以及为什么。只有规格必须改变时才写增量规格。
  - id: tasks
    instruction: |
      之后不再写计划，所以这份清单就是全部工作。凡是改变行为的任务，都要写明它的测试。
      每个任务写成 `- [ ] 1.1 <what to do>`，并在其下写 `- Verify: <command or check>`。
phases:
  - id: open
    instruction: 在提案中说明要改成什么样，并列出任务。
  - id: build
    instruction: 直接逐项完成任务。
