name: comet-full
artifacts:
  - id: design
    instruction: |
      这是设计概要，供用户确认方向。用不超过半页写明思路、涉及的部分、不在范围内的内容和未决问题。
      接口、数据流、错误处理和测试留给详细设计文档，它将在 design 阶段依据本概要编写。
  - id: tasks
    instruction: |
      这是供用户批准的工作范围：每项可验证的成果写一行。文件、代码和步骤留给实施计划，它将在 build 阶段依据本清单编写。
      用 `## 1. <title>` 分组，每个任务写成 `- [ ] 1.1 <result>`：只有复选框才算任务。在每个任务下用
      `- Verify: <command or check>` 写明它的测试。每个场景，包括错误情况和边界，都要归入某个任务。
