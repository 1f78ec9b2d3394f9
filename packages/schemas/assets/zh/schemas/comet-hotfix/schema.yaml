name: comet-hotfix
description: 小型修复，从 open 阶段直接进入 build 阶段，但仍需要证据和报告。
artifacts:
  - id: proposal
    instruction: |
      用几行描述这个缺陷。先复现并阅读代码，但暂不修改源码。如果根因尚未证实，就写下你的推测，查明后再更正。
      只有规格必须改变时才写增量规格。
  - id: design
    instruction: 只有确实在多种方案之间做过取舍时才写。用几行说明所选方案及理由。
  - id: tasks
    instruction: |
      之后不再写计划，所以这份清单就是全部工作。通常一个任务就够：添加一个因该缺陷而失败的测试，并修复根因。
      每个任务写成 `- [ ] 1.1 <what to do>`，并在其下写 `- Verify: <command>`。
phases:
  - id: open
    instruction: 在提案中说明哪里出了问题，并列出修复它的任务。
  - id: build
    instruction: 找到根因，添加能暴露它的测试，并做最小的修复。
approvals:
  upgrade:
    question: 这个变更已超出预设的适用范围。是否转入完整工作流？
