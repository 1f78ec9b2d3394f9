name: comet-hotfix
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
