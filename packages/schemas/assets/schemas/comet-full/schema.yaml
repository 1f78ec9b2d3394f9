name: comet-full
extends: spec-driven
version: 1
description: Open, design, build, verify and archive, with the user's decisions and evidence required on the way.
artifacts:
  - id: specs
    optional: true
  - id: design
    instruction: |
      This is the outline, from which the user agrees to a direction. In half a page at most, give the approach,
      the parts that it touches, what is out of scope and the questions still open. Leave interfaces, data flow,
      errors and tests to the design doc, which the design phase writes from this outline.
  - id: tasks
    instruction: |
      This is the scope that the user approves: one line for each result that can be checked. Leave files, code
      and steps to the plan, which the build phase writes from this list. Group the tasks under `## 1. <title>`,
      and write each as `- [ ] 1.1 <result>`: only checkboxes count. Under each, `- Verify: <command or check>`
      names its test. Every scenario, errors and limits included, belongs to a task.

state:
  file: [.comet.yaml, comet-state.yaml]
  workflows:
    field: [classic_profile, workflow]
    schemas: { full: comet-full, hotfix: comet-hotfix, tweak: comet-tweak }
  settings: { file: .comet/config.yaml, section: classic }
  branch: { field: bound_branch, rebindOn: isolation }
  foreignField: run_checkpoint
  autoField: auto_transition
  languageField: language
  fields:
    workflow: { values: [full, hotfix, tweak], initial: full, owner: host }
    context_compression: { values: ["off", beta], initial: "off", setting: true }
    build_mode: { values: [subagent-driven-development, executing-plans, direct, autonomous], initial: null }
    build_pause: { values: [plan-ready], initial: null }
    subagent_dispatch: { values: [confirmed], initial: null }
    tdd_mode: { values: [tdd, direct], initial: null }
    isolation: { values: [branch, worktree, current], initial: null }
    verify_mode: { values: [light, full], initial: null }
    auto_transition: { type: boolean, initial: true, setting: true }
    base_ref: { initial: $head }
    design_doc: { type: path, initial: null }
    plan: { type: path, initial: null }
    verify_result: { values: [pending, pass, fail], initial: pending, owner: machine }
    verification_report: { type: path, initial: null }
    branch_status: { values: [pending, handled], initial: pending }
    created_at: { initial: $today, owner: host }
    verified_at: { initial: null, owner: machine }
    archived: { type: boolean, initial: false, owner: machine }
    direct_override: { type: boolean, owner: host, optional: true }
    build_command: { command: build, owner: host, optional: true }
    verify_command: { command: verify, owner: host, optional: true }
    handoff_context: { type: path, optional: true }
    handoff_hash: { optional: true }
    # Later versions' fields. They are kept current where a file has them, and never added by an event.
    review_mode: { values: ["off", standard, thorough], setting: true, optional: true }
    language: { setting: true, optional: true }
    verify_failures: { type: integer, owner: machine, optional: true }
    archive_confirmation: { values: [pending, confirmed], owner: machine, optional: true }
    bound_branch: { owner: machine, optional: true }
    classic_profile: { values: [full, hotfix, tweak], owner: host, optional: true }

phases:
  - id: open
    description: Agree on what to build.
    instruction: Clarify the request, then write the proposal, any deltas, the design outline and the tasks.
    # Installing the dependencies writes a lockfile.
    write: { allow: [package-lock.json, pnpm-lock.yaml, "*.lock"] }
    advice:
      - passing: artifacts-done
        say: >-
          The required artifacts are written. If behaviour changes, write the deltas too (the artifact "specs").
          Then have the user review them.
      - {
          failing: { use: artifacts-done, with: { artifacts: [proposal] } },
          say: Start by clarifying the request with the user.,
        }
      - { say: Go on with the first artifact that is missing. }
  - id: design
    description: Settle how to build it.
    skill: brainstorming
    instruction: Generate the handoff pack, agree on an approach with the user, and record it as the design doc.
    write: { allow: [docs/superpowers/**, package-lock.json, pnpm-lock.yaml, "*.lock"] }
    advice:
      - { passing: { use: file, with: { field: design_doc } }, say: The design doc exists. Have the user confirm it. }
      - { passing: handoff-fresh, say: The handoff pack is current. Resume at agreeing on the approach. }
      - { say: Generate the handoff pack first. }
  - id: build
    description: Plan the work and do it.
    skill: writing-plans
    instruction: Write the plan, have the user choose isolation, build mode and TDD mode, then work through the tasks.
    write: { source: true, allow: [docs/superpowers/**], requires: [design_doc, plan] }
    advice:
      - when: { build_pause: plan-ready }
        failing: { use: file, with: { field: plan } }
        say: The change paused with a plan that is now missing. Restore it or write it again.
      - when: { build_pause: plan-ready }
        failing: build-decisions
        ask: true
        say: The plan is ready. Keep it, and ask the user how to build it.
      - {
          when: { build_pause: plan-ready },
          say: "The decisions are made, so the pause is over. Unset build_pause and go on.",
        }
      - { when: { isolation: null }, ask: true, say: Ask the user whether to work on a branch or in a worktree. }
      - { when: { build_mode: null }, ask: true, say: Ask the user which build mode to use. }
      - { when: { tdd_mode: null }, ask: true, say: Ask the user whether to work test first. }
      - { failing: tasks-exist, say: The task list is missing or empty. Tell the user that the change is damaged. }
      - when: { build_mode: subagent-driven-development, subagent_dispatch: null }
        ask: true
        say: Confirm that real subagents are available, or switch to executing-plans.
      - {
          when: { verify_result: fail },
          say: Verification failed last time. Mend what its report names before you go on.,
        }
      - { when: { plan: null }, failing: tasks-done, say: "There is no plan yet. Write it, and set plan to its path." }
      - when: { build_mode: subagent-driven-development }
        failing: tasks-done
        say: Only coordinate. If git shows that the first open task is built, tick it; otherwise dispatch a subagent for it.
      - {
          failing: tasks-done,
          say: "Go on at the first open task. If the scope has grown by half, ask the user whether to split it.",
        }
  - id: verify
    description: Prove that it works.
    skill: verification-before-completion
    instruction: |
      Run the checks and write the verification report. In light mode, compare the diff with the tasks. In full
      mode, also check each scenario, the design and the proposal's goals. End the report with "Verdict: PASS" or
      "Verdict: FAIL". Then have the user decide on the branch.
    write: { source: true, allow: [docs/superpowers/**] }
    advice:
      - {
          when: { verify_result: fail },
          ask: true,
          say: "Verification failed. Ask the user whether to fire verify-fail and mend it, or accept the deviation.",
        }
      - failing: { any: [retries-left, report] }
        ask: true
        say: The work has been sent back three times. If verification fails again, ask the user whether to go on.
      - {
          failing: report,
          say: "Verify to the depth that verify_mode names, and write the report. If it fails, ask the user whether to fix or accept the deviation.",
        }
      - {
          when: { branch_status: [pending, null] },
          ask: true,
          say: "Ask the user what to do with the branch: merge, pull request, keep or discard.",
        }
  - id: archive
    description: Merge the deltas and close the change.
    instruction: Have the user confirm, then archive.
    write: { deny: [$change/**] }
    advice:
      - failing: { all: [verified, work-done, deltas-merge, report] }
        say: The change's files cannot be written in this phase. To mend one, fire archive-reopen first.
      - { failing: evidence, say: "Run the checks. If one fails, fire archive-reopen and mend the cause." }
      - {
          failing: { use: approved, with: { approval: archive } },
          ask: true,
          say: Ask the user whether to archive now.,
        }

events:
  - id: open-complete
    from: open
    to: design
    guards: [artifacts-done, capabilities-specified, tasks-exist, { use: approved, with: { approval: artifacts } }]
  - id: design-complete
    from: design
    to: build
    guards:
      - artifacts-done
      - tasks-exist
      - handoff-fresh
      - use: file
        with:
          field: design_doc
          frontMatter: { comet_change: $id, role: technical-design, canonical_spec: openspec }
      - { use: approved, with: { approval: design } }
  - id: build-complete
    from: build
    to: verify
    guards:
      - build-decisions
      - { use: isolated, with: { field: isolation, kinds: true }, unless: { verify_result: fail } }
      - { use: file, with: { field: plan }, when: { workflow: full } }
      - work-done
      - { use: file, with: { field: plan }, unless: { plan: null } }
      - { use: file-tasks-done, with: { field: plan } }
      - loop-done
      - { use: evidence, with: { checks: [build], orAll: true } }
    set: { verify_result: pending, branch_status: pending, verify_mode: $scale }
  - id: verify-pass
    from: verify
    to: archive
    guards:
      - work-done
      - loop-done
      - deltas-merge
      - evidence
      - report
      - { use: field, with: { field: branch_status, is: handled } }
    set: { verify_result: pass, verified_at: $today, verify_failures: 0, archive_confirmation: pending }
  - id: verify-fail
    from: verify
    to: build
    rework: true
    approves: retry
    guards:
      - any: [retries-left, { use: approved, with: { approval: retry } }]
    set: { verify_result: fail, verify_failures: $increment }
  - id: archive-reopen
    from: archive
    to: verify
    rework: true
    guards: [not-archived]
    set: { verify_result: pending, verified_at: null, verify_failures: 0, archive_confirmation: null }
  - id: archive-confirm
    from: archive
    to: archive
    manual: true
    approves: archive
    guards: [not-archived, verified, { use: approved, with: { approval: archive } }]
    set: { archive_confirmation: confirmed }
  - id: archived
    from: archive
    to: archive
    guards: [verified, work-done, loop-done, evidence, report, { use: approved, with: { approval: archive } }]
    set: { archived: true, archive_confirmation: confirmed }

guards:
  build-decisions:
    - { use: field, with: { field: isolation } }
    - { use: field, with: { field: build_mode } }
    - use: field
      with: { field: build_mode, is: [executing-plans, subagent-driven-development] }
      when: { workflow: full, build_mode: direct }
      unless: { direct_override: true }
      fix: Choose another build mode, or ask the user to set direct_override.
    - {
        use: field,
        with: { field: subagent_dispatch, is: confirmed },
        when: { build_mode: subagent-driven-development },
      }
    - { use: field, with: { field: tdd_mode }, when: { workflow: full } }
    - when: { workflow: full, build_mode: autonomous }
      all:
        - { use: file, with: { field: plan } }
        - { use: field, with: { field: review_mode, is: [standard, thorough] } }
  work-done:
    - { use: artifacts-done, with: { artifacts: [proposal] } }
    - capabilities-specified
    - tasks-exist
    - tasks-done
    - { use: file, with: { field: design_doc }, unless: { design_doc: null } }
  loop-done:
    - { use: review-complete, when: { build_mode: subagent-driven-development } }
    - { use: review-complete, with: { ifBegun: true } }
  report:
    - { use: file, with: { field: verification_report, own: true }, code: report-missing }
    - { use: file-rewritten, with: { field: verification_report }, code: report-stale }
    - { use: report-fresh, with: { field: verification_report } }
    - use: file
      with:
        field: verification_report
        ifPresent: true
        verdict: { pass: [PASS], fail: [FAIL] }
        blockingFindings: [critical]
  retries-left:
    - { use: reworks-below, with: { count: 3 } }
    - { use: field, with: { field: verify_failures, is: [null, 0, 1, 2] }, fix: Ask the user how to go on. }
  not-archived:
    - { use: field, with: { field: archived, is: [false, null] }, fix: Call archive to move its folder. }
  verified:
    - { use: field, with: { field: verify_result, is: pass }, fix: Fire archive-reopen and verify again. }

approvals:
  artifacts:
    question: Do the proposal, the design and the tasks say what you want?
    covers: [$change/proposal.md, $change/design.md, $change/tasks.md, $change/specs/**]
  design:
    question: Is this the approach to build?
    covers: [$design_doc]
  retry:
    question: Verification keeps failing. Should the work go back to build once more?
  archive:
    question: Should this change be archived now?
    covers: [$change/specs/**, $verification_report]
    source: true

# These rules only report. The recorded phase governs, so no guard is skipped.
detect:
  - { id: archived, when: { archived: true }, phase: archive }
  - { id: verification-passed, when: { verify_result: pass }, phase: archive }
  - { id: verification-failed, when: { verify_result: fail }, phase: build }
  - { id: in-verify, when: { phase: verify }, phase: verify }
  - { id: tasks-done, passing: { all: [tasks-exist, tasks-done] }, phase: verify }
  - { id: in-build, when: { phase: build }, phase: build }
  - { id: design-doc-written, unless: { design_doc: null }, phase: build }
  - { id: in-design, when: { phase: design }, phase: design }
  - { id: in-open, when: { phase: open }, phase: open }

archive:
  event: archived
  stamp:
    design_doc: { archived-with: $archive, status: final }
    plan: { archived-with: $archive }

write:
  allow: [.comet/**, .superpowers/**, .claude/*, ".claude/{agents,commands,rules,skills}/**", "*.md"]
  protect: [$change/.comet/handoff/**, .claude/settings*.json]
  documents: [docs/superpowers/**, .comet/**, .superpowers/**]

scale:
  tasks: 3
  deltaSpecs: 1
  changedFiles: 4
  base: ["plan#base-ref", base_ref]

handoff:
  folder: $change/.comet/handoff
  sources: [proposal.md, design.md, tasks.md, specs/**/spec.md]
  modeField: context_compression
  pathField: handoff_context
  hashField: handoff_hash
  title: Comet Design Handoff
  compressedTitle: Comet Spec Context
  generator: comet-handoff.sh
  phase: design
