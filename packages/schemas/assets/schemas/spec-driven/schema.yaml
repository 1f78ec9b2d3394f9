name: spec-driven
version: 1
description: Propose a change, specify and design it, then work through its tasks.
artifacts:
  - id: proposal
    generates: proposal.md
    description: Why the change is needed and what it touches.
    template: proposal.md
    instruction: |
      Make the case for the change in about a page. Say what problem it solves and why now, then list what
      will be different. Mark anything that breaks existing users with **BREAKING**.

      Look at the existing specs before you fill in Capabilities. Each entry there becomes one delta, so use
      an existing capability's exact folder name, and a short kebab-case name for a new one. List a capability
      only if its required behaviour changes. Leave how to build it to the design.
  - id: specs
    generates: specs/**/*.md
    description: One delta for each capability whose behaviour changes.
    template: spec.md
    requires: [proposal]
    instruction: |
      For each capability in the proposal, write specs/<capability>/spec.md. Describe behaviour that can be
      observed from outside, and no implementation. Use only the sections that you need:

      - `## ADDED Requirements`: new blocks. A new capability also needs a `## Purpose` of a sentence or two.
      - `## MODIFIED Requirements`: have the `change` tool's `modify` action copy each block in, then edit it there.
        With no tools, copy the whole block from the main spec. Keep its name.
      - `## REMOVED Requirements`: the heading, with a `**Reason**` and a `**Migration**` line.
      - `## RENAMED Requirements`: a line ``- FROM: `### Requirement: <old>` `` and a line ``- TO: `### Requirement: <new>` ``.

      A block is `### Requirement: <name>`, a statement with SHALL or MUST, and scenarios: `#### Scenario: <name>`
      with WHEN and THEN steps whose values a test could use. Cover the normal case, each error (what the caller
      is told, and what stays unchanged) and both sides of each limit. Ask the user for a limit that you do not
      know. The skill `engineering-guides` has a worked example.

      Archive refuses a block that leaves out a scenario or a line. If one goes on purpose, say so under
      `## DROPPED` with `- Requirement: <name>`, then `- Scenario: <name>` or `- Text: <start of the line>`.

      If no behaviour changes, write no delta, and set the field `skip_specs` to true with the `change` tool.
  - id: design
    generates: design.md
    description: How the change will be built, and why that way.
    template: design.md
    requires: [proposal]
    instruction: |
      Record the choices that someone building this could not guess. For each, give the reason and the option
      that you turned down. For each new interface, say what goes in, what comes out and how it fails. Name what
      is out of scope, what could go wrong and how to undo the change. Do not repeat the proposal or the specs.
      For a small change, a few lines are enough.
  - id: tasks
    generates: tasks.md
    description: The work, as a checklist.
    template: tasks.md
    requires: [specs, design]
    instruction: |
      Break the work into tasks that can each be finished and checked in one sitting, in the order that they
      depend on each other. Group them under `## 1. <title>`, and write each as `- [ ] 1.1 <what to do>`: only
      checkboxes count. Under a task, a bullet `- Verify: <command or check>` says how to tell that it is done.
      Every scenario of the specs, errors and limits included, needs a test. Name it in the task that builds
      that behaviour, and do not leave the tests to a last task.
apply:
  requires: [tasks]
  tracks: tasks.md
  instruction: |
    Read the artifacts, then take the open tasks in order. Keep each edit to what its task asks. If a task is
    unclear, or the work shows that an artifact is wrong, stop and settle that with the user first.
