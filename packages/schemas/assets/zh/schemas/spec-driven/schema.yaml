name: spec-driven
description: 提出变更，写出规格和设计，再逐项完成任务。
artifacts:
  - id: proposal
    description: 为什么需要这个变更，以及它涉及什么。
    instruction: |
      用一页左右说明变更的理由：它解决什么问题，为什么现在做，然后列出会有哪些不同。
      凡是会破坏现有用法的改动，都标上 **BREAKING**。

      填写 Capabilities 之前先查看现有规格。其中每一项对应一份增量规格，所以已有能力要用其确切的目录名，
      新能力用简短的 kebab-case 名称。只列出行为要求有变化的能力。如何实现留给设计。
  - id: specs
    description: 行为有变化的每项能力各一份增量规格。
    instruction: |
      为提案中的每项能力编写 specs/<capability>/spec.md。只描述从外部可观察的行为，不写实现。只使用需要的章节：

      - `## ADDED Requirements`：新增的需求块。新能力还需要一两句话的 `## Purpose`。
      - `## MODIFIED Requirements`：用 `change` 工具的 `modify` 操作把需求块复制进来，再就地修改。
        没有工具时，从主规格完整复制该需求块。名称保持不变。
      - `## REMOVED Requirements`：写出标题，再各加一行 `**Reason**` 和 `**Migration**`。
      - `## RENAMED Requirements`：一行 ``- FROM: `### Requirement: <old>` ``，一行 ``- TO: `### Requirement: <new>` ``。

      需求块由 `### Requirement: <name>`、一句含 SHALL 或 MUST 的陈述和若干场景组成。场景写作 `#### Scenario: <name>`，
      其 WHEN 和 THEN 步骤中的取值应能直接用于测试。要覆盖正常情况、每种错误（调用方得到什么答复，什么保持不变）
      和每条边界的两侧。不知道边界的取值就问用户。技能 `engineering-guides` 中有完整示例。

      需求块漏掉原有的场景或某一行时，归档会被拒绝。如果是有意删除，请在 `## DROPPED` 下写明
      `- Requirement: <name>`，再写 `- Scenario: <name>` 或 `- Text: <start of the line>`。

      如果行为没有变化，就不写增量规格，并用 `change` 工具把字段 `skip_specs` 设为 true。
  - id: design
    description: 变更如何实现，以及为什么这样实现。
    instruction: |
      记录实现者猜不到的那些选择，每项都写明理由和被否决的方案。对每个新接口，说明输入、输出和失败方式。
      写明哪些不在范围内、可能出什么问题，以及如何回退。不要重复提案或规格。小变更写几行即可。
  - id: tasks
    description: 要做的工作，以清单列出。
    instruction: |
      把工作拆成能一次做完并验证的任务，按依赖顺序排列。用 `## 1. <title>` 分组，每个任务写成
      `- [ ] 1.1 <what to do>`：只有复选框才算任务。在任务下用 `- Verify: <command or check>` 说明如何确认它已完成。
      规格中的每个场景，包括错误情况和边界，都需要测试。把测试写在实现该行为的任务里，不要集中留到最后一个任务。
apply:
  instruction: |
    先读各产物，再按顺序处理未完成的任务。每次修改只限于任务的要求。如果任务不清楚，或实现时发现某个产物有误，
    先停下来与用户确认。
