name: comet-full
description: 依次经过开启、设计、构建、验证和归档，过程中需要用户的决定和证据。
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
state:
  fields:
    build_mode:
      description: 只向用户提供前两种：由子代理实现并评审每个任务，或者由你自己按计划实现。
    subagent_dispatch:
      description: 只有确实能启动子代理时才设置。
    tdd_mode:
      description: 是否先写测试再写代码。
    isolation:
      description: 在哪里开展工作。
    design_doc:
      document:
        instruction: |
          design.md 是用户已批准的设计概要。本文档在它的基础上展开，不要重复它：先与用户商定方案，再写明接口、数据、失败情况和测试。
        template: |
          # Design

          ## Approach
          <!-- 用户选定的方案，以及不选其他方案的理由。 -->

          ## Interfaces and data

          ## Errors and edge cases

          ## Tests
    plan:
      document:
        instruction: |
          tasks.md 说明要做什么，计划则说明怎么做。实现者一次只看到一个任务，也看不到这段对话。计划必须覆盖 tasks.md 中的每个任务。
        template: |
          # Plan

          **Goal:** <!-- 一句话。 -->

          ## Global Constraints
          <!-- 对所有任务都有效的约束。 -->

          ### Task 1: <!-- 任务名称。 -->

          **Files:** <!-- 确切的路径。 -->

          <!-- 步骤写成 "- [ ]" 复选框，并附上代码和命令：失败的测试、实现代码、提交。 -->
    verification_report:
      document:
        instruction: |
          把 diff 与每个任务逐一对照。如果 verify_mode 为 full，还要核对每个场景、设计以及提案的目标。
          问题写成 "- [Critical] path:line - problem"，级别也可以是 Important 或 Minor。
        template: |
          # Verification

          ## What was checked
          <!-- 每项结论，以及能证明它的命令或代码。 -->

          ## Findings

          <!-- 以 "Verdict: PASS" 或 "Verdict: FAIL" 结尾。 -->
    branch_status:
      description: 用户说明分支如何处置之后再设置。处置在归档之后进行。
phases:
  - id: open
    description: 商定要做什么。
    instruction: 先澄清需求，再编写提案、所需的增量规格、设计概要和任务。
  - id: design
    description: 确定如何实现。
  - id: build
    description: 制定计划并完成工作。
  - id: verify
    description: 证明它确实可用。
  - id: archive
    description: 合并增量规格并结束变更。
approvals:
  artifacts:
    question: 提案、设计和任务是否符合你的想法？
  design:
    question: 是否按这个方案实现？
  retry:
    question: 验证多次未通过。是否再次退回 build 阶段？
  archive:
    question: 是否现在归档这个变更？
