name: superharness
artifacts:
  - id: prd
    description: 要做什么，以及用户选定的方案。
    instruction: |
      先读项目约定和代码。一次只问一个问题。给出两三种方案及各自的代价，并记录用户选定的那一种。不要留下占位内容。
  - id: contract
    description: 满足哪些条件才算完成。
    instruction: |
      每条标准都要写到评审者不必问任何人就能验证。要覆盖正常情况、每种错误和每条边界的两侧。
      技能 `engineering-guides` 中有完整示例。
  - id: plan
    description: 要做的工作，拆成几分钟一步。
    instruction: |
      每个任务都要有 `### Task N` 标题、确切的路径和代码。步骤写成复选框：失败的测试、让它通过的代码、提交。
  - id: review
    description: 对已完成工作的评审结论。
    instruction: |
      读代码，不要只看报告。先对照 prd.md 和 contract.md，找出遗漏、多余或理解有误之处。这一关通过后，再评判质量。
      问题写成 `- [Important] path:line - problem`，每一节以 `Verdict: PASS` 或 `Verdict: FAIL` 结尾。
apply:
  instruction: 一次处理一个任务。先看到它的测试失败，再写代码；每完成一步就勾选。
