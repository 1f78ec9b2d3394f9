name: comet-tweak
extends: comet-hotfix
description: A small adjustment with no design and no plan, which still needs evidence and a report.
artifacts:
  - id: proposal
    instruction: Say in a few lines what should be different, and why. Write a delta only if a spec must change.
  - id: tasks
    instruction: |
      No plan follows, so this list is all the work. Name the test in each task that changes behaviour. Write
      each as `- [ ] 1.1 <what to do>`, with `- Verify: <command or check>` under it.

state:
  fields:
    workflow: { initial: tweak }

phases:
  - id: open
    instruction: Say what should be different in the proposal, and list the tasks.
  - id: build
    skill: test-driven-development
    instruction: Work through the tasks directly.
    advice:
      - { when: { isolation: null }, ask: true, say: Ask the user whether to work on a branch or in a worktree. }
      - {
          when: { verify_result: fail },
          say: Verification failed last time. Mend what its report names before you go on.,
        }
      - failing: { use: scale-within, with: { changedFiles: 4, deltaSpecs: 0 } }
        ask: true
        say: >-
          This may have outgrown a tweak. If it changes five or more files, crosses modules, adds five or more
          tests, adds or removes a setting, or needs a delta, ask the user whether to fire preset-escalate.
