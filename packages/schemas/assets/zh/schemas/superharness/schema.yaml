name: superharness
description: 依次进行头脑风暴、计划、隔离、测试先行的实现、评审、QA 和合并。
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
      读代码，不要只看报告。先对照 prd.md 和 contract.md，找出遗漏、多余或理解有误之处。然后评判质量。
      问题写成 `- [Important] path:line - problem`，每一节以 `Verdict: PASS` 或 `Verdict: FAIL` 结尾。
apply:
  instruction: 一次处理一个任务。先看到它的测试失败，再写代码；每完成一步就勾选。
state:
  fields:
    workspace:
      description: 存放这项工作的分支或 worktree。
approvals:
  design:
    question: 需求和完成标准是否正确？
  merge:
    question: 这项工作是否可以合并或移交？
phases:
  - id: brainstorm
    description: 与用户商定要做什么。
  - id: plan
    description: 把工作拆成小任务。
  - id: isolate
    description: 为这项工作创建分支或 worktree，并把 "workspace" 设为它。
  - id: implement
    description: 通过任务循环，以测试先行的方式实现每个任务，并安排评审。
  - id: review
    description: 先对照需求评审，再评审质量。
  - id: qa
    description: 如果项目有 QA 服务，就运行它们，并从最严重的开始修复所报告的问题。
  - id: merge
    description: 归档变更，再合并或移交它的工作区。
roles:
  - id: implement
    description: 以测试先行的方式实现一个任务。
    instruction: 只实现交给你的任务。没有失败的测试就不写代码。有不清楚的地方就说出来，不要猜测。
  - id: check
    description: 对照需求评审工作，或评审其质量。
    instruction: 依据代码和你亲自运行的命令来判断。每个问题都注明文件和行号。
  - id: debug
    description: 查明故障的根因并修复。
    instruction: 先复现故障并找到根因，再动手修改。添加一个测试，然后做最小的修复。
  - id: research
    description: 依据代码和约定回答问题。
    instruction: 注明所读内容的出处，不要修改任何文件。
