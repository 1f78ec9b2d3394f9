name: agent-openspec
extends: spec-driven
version: 1
description: Clarify, propose, design, implement and review, each by a role that gets files and no chat history.
artifacts:
  - id: clarification
    generates: clarification.md
    description: The request, made exact.
    template: clarification.md
    role: requirement-clarifier
    checks:
      settled: [Open Questions]
    instruction: |
      Find out what is really being asked. Follow a reported symptom the whole way, from the caller through the
      endpoint to the data and its owner, and say whether the fault is in the source or only in the display.
      Keep confirmed facts apart from assumptions. Touch no code and no other artifact. Someone who has read
      only this file must be able to write the proposal.
  - id: proposal
    requires: [clarification]
    role: openspec-designer
    instruction: |
      Build on clarification.md. Look through the active changes first: if one covers the same ground, update
      it and do not start another. Under Capabilities, list each capability whose required behaviour changes,
      by its folder name.
  - id: specs
    role: openspec-designer
  - id: design
    requires: [clarification, proposal, specs]
    role: openspec-designer
    instruction: |
      Give each decision with its reason and its alternatives. Trace the data from its source to each client:
      parameters, states, contracts and permissions. For each layer that changes, name the command that will
      verify it. Keep the headings in English, and write the body in the language that the team works in.
  - id: tasks
    role: openspec-designer
    checks:
      verifyLines: true
    instruction: |
      Derive the tasks from the specs and the design, as `- [ ] 1.1 <what to do>`. Each names the file,
      endpoint, table or field that it changes; a whole layer is too much for one task. Each also names the
      tests of its scenarios, errors and limits included. Follow each with
      `- Verify: <command, query or manual check>`. Write them in the language that the team works in.
  - id: code-review
    generates: review.md
    description: An independent review of the finished work.
    template: review.md
    requires: [proposal, specs, design, tasks]
    after: apply
    role: code-reviewer
    checks:
      verdict: { pass: [PASS], fail: [FAIL] }
      blockingFindings: [critical]
    instruction: |
      Judge the diff against the artifacts and the project's rules. Check that each scenario is met, that the
      code follows the design, that permissions and routes are right, that the tests really ran and that
      nothing breaks for existing callers. Change no code.

      Put the findings first, gravest first, one bullet each: `- [P1] <path>:<line> - <problem and impact>`.
      P1 is a defect that must be fixed before archive, P2 one that should be, and P3 is polish. When a P1 has
      been fixed, review again and remove it. End with `Verdict: PASS` or `Verdict: FAIL`.
apply:
  requires: [clarification, proposal, specs, design, tasks]
  role: implementation-worker
  instruction: |
    Work from the five artifacts alone. Take one approved task at a time, run its Verify line, then tick it.
    Do not reinterpret a requirement, widen the scope or tidy unrelated code. Fixes after review are yours too.
approvals:
  tasks:
    question: Are the request, the specs, the design and the tasks right, so that the work can begin?
    covers: [$change/clarification.md, $change/proposal.md, $change/specs/**, $change/design.md, $change/tasks.md]
phases:
  - id: plan
    description: Clarify the request and plan the work.
    write: { source: false }
  - id: build
    description: Build the approved tasks, and have the finished work reviewed.
    write: { source: true }
events:
  - id: planned
    from: plan
    to: build
    guards: [artifacts-done, tasks-exist, { use: approved, with: { approval: tasks } }]
archive:
  guards: [{ use: report-fresh, with: { path: $change/review.md } }]
roles:
  - id: requirement-clarifier
    description: Turns a request into confirmed facts and acceptance criteria.
    instruction: Read the request and the code. Fix nothing, and never pass on a requirement that is still unclear.
    reads: ["**"]
    writes: [$change/clarification.md]
  - id: openspec-designer
    description: Writes the proposal, the specs, the design and the tasks.
    instruction: Work from the clarification and the existing changes. Write no product code.
    reads: [$change/clarification.md]
    writes: [$change/proposal.md, $change/specs/**, $change/design.md, $change/tasks.md]
  - id: implementation-worker
    description: Builds the approved tasks and verifies each one.
    instruction: Work from the artifacts and the review's findings, never from chat history.
    reads: [$change/*.md, $change/specs/**]
    writes: [$change/tasks.md]
    source: true
  - id: code-reviewer
    description: Reviews the finished work against its artifacts.
    instruction: Read the artifacts, the diff, the verification evidence and the project's rules, and nothing else. Change no code.
    reads: [$change/*.md, $change/specs/**]
    writes: [$change/review.md]
