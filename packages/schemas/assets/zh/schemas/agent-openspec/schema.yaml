name: agent-openspec
description: 澄清、提案、设计、实现和评审各由一个角色负责，角色只拿到文件，看不到对话历史。
artifacts:
  - id: clarification
    description: 澄清后的确切需求。
    instruction: |
      弄清真正的诉求。对报告的现象做全链路追踪，从调用方经接口一直到数据及其归属方，并说明问题出在数据源头还是仅在展示。
      把已确认的事实与假设分开。不要改动代码或其他产物。只读过这份文件的人，也应当能写出提案。
  - id: proposal
    instruction: |
      以 clarification.md 为基础。先查看进行中的变更：如果已有变更覆盖同一范围，就更新它，不要另建。
      在 Capabilities 下，按目录名列出行为要求有变化的每项能力。
  - id: design
    instruction: |
      写出每项决定及其理由和备选方案。追踪数据从源头到各客户端的流向：参数、状态、契约和权限。
      对有改动的每一层，写明用来验证它的命令。标题保留英文，正文使用团队的工作语言。
  - id: tasks
    instruction: |
      从规格和设计推导出任务，写成 `- [ ] 1.1 <what to do>`。每个任务都要指明所改的文件、接口、数据表或字段；
      一整层对一个任务来说太大。每个任务还要写明其场景的测试，包括错误情况和边界。任务之后紧跟
      `- Verify: <command, query or manual check>`。使用团队的工作语言编写。
  - id: code-review
    description: 对已完成工作的独立评审。
    instruction: |
      对照各产物和项目规则评审 diff。确认每个场景都已满足、代码遵循设计、权限和路由正确、测试确实运行过，
      并且不会破坏现有调用方。不要修改代码。

      先列问题，从最严重的开始，每个一条：`- [P1] <path>:<line> - <problem and impact>`。
      P1 是归档前必须修复的缺陷，P2 是应当修复的缺陷，P3 是细节润色。P1 修复后，重新评审并删除该条。
      最后以 `Verdict: PASS` 或 `Verdict: FAIL` 结尾。
apply:
  instruction: |
    只依据这五份产物工作。一次处理一个已批准的任务，执行它的 Verify 行，然后勾选。
    不要重新解释需求、扩大范围或整理无关代码。评审之后的修复也由你负责。
approvals:
  tasks:
    question: 需求、规格、设计和任务是否都正确，可以开始实现？
phases:
  - id: plan
    description: 澄清需求并规划工作。
  - id: build
    description: 实现已批准的任务，完成后安排评审。
roles:
  - id: requirement-clarifier
    description: 把需求整理成已确认的事实和验收标准。
    instruction: 阅读需求和代码。不要修复任何问题，也绝不要把仍不清楚的需求交给下一个角色。
  - id: openspec-designer
    description: 编写提案、规格、设计和任务。
    instruction: 依据澄清文档和现有变更开展工作。不要写产品代码。
  - id: implementation-worker
    description: 实现已批准的任务，并逐个验证。
    instruction: 依据各产物和评审意见开展工作，绝不要依据对话历史。
  - id: code-reviewer
    description: 对照产物评审已完成的工作。
    instruction: 只阅读各产物、diff、验证证据和项目规则。不要修改代码。
