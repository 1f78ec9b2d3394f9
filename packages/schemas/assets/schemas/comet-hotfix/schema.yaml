name: comet-hotfix
extends: comet-full
description: A small fix that goes from open straight to build, and still needs evidence and a report.
omit: [phases.design, events.design-complete]
artifacts:
  - id: proposal
    instruction: |
      Report the bug in a few lines. Reproduce it and read the code, but change no source yet. If the cause is not
      proved, say what you suspect, and correct it once you know. Write a delta only if a spec must change.
  - id: design
    optional: true
    instruction: Write this only if there was a real choice of approach. Give the choice and its reason in a few lines.
  - id: tasks
    instruction: |
      No plan follows, so this list is all the work. One task is often enough: add a test that fails because of
      the bug, and fix the cause. Write each as `- [ ] 1.1 <what to do>`, with `- Verify: <command>` under it.

state:
  fields:
    workflow: { initial: hotfix }
    build_mode: { initial: direct }
    tdd_mode: { initial: direct }
    isolation: { initial: current }
    verify_mode: { initial: light }

phases:
  - id: open
    instruction: Say what is broken in the proposal, and list the tasks that mend it.
    advice: []
  - id: build
    skill: systematic-debugging
    instruction: Find the cause, add a test that shows it, and make the smallest fix.
    write: { requires: [] }
    advice:
      - { when: { isolation: null }, ask: true, say: Ask the user whether to work on a branch or in a worktree. }
      - {
          when: { verify_result: fail },
          say: Verification failed last time. Mend what its report names before you go on.,
        }
      - failing: { use: scale-within, with: { changedFiles: 2 } }
        ask: true
        say: >-
          This may have outgrown a hotfix. If it changes three or more files, a module boundary, a dependency, a
          database schema or a public interface, ask the user whether to fire preset-escalate.

events:
  - id: open-complete
    to: build
    guards: [opened]
  - id: preset-escalate
    description: Moves the change to the full workflow.
    from: build
    to: design
    manual: true
    approves: upgrade
    guards: [{ use: approved, with: { approval: upgrade } }]
    set:
      workflow: full
      classic_profile: full
      design_doc: null
      build_pause: null
      build_mode: null
      subagent_dispatch: null
      tdd_mode: null
      review_mode: null
      isolation: null
      verify_mode: null
      direct_override: null

approvals:
  upgrade:
    question: This change has outgrown its preset. Should it move to the full workflow?

detect:
  - { id: archived, when: { archived: true }, phase: archive }
  - { id: verification-passed, when: { verify_result: pass }, phase: archive }
  - { id: verification-failed, when: { verify_result: fail }, phase: build }
  - { id: in-verify, when: { phase: verify }, phase: verify }
  - { id: tasks-done, passing: { all: [tasks-exist, tasks-done] }, phase: verify }
  - { id: in-build, when: { phase: build }, phase: build }
  - { id: in-open, when: { phase: open }, phase: open }
