# A small workflow to experiment with. Try to
# misspell a guard, or to delete an event.
name: starter

artifacts:
  - id: proposal
    generates: proposal.md
  - id: specs
    generates: specs/**/*.md
    requires: [proposal]
  - id: design
    generates: design.md
    requires: [proposal]
  - id: tasks
    generates: tasks.md
    requires: [specs, design]

phases:
  - id: plan
  - id: build
  - id: verify

events:
  - id: start
    from: plan
    to: build
    guards: [artifacts-done]
  - id: submit
    from: build
    to: verify
    guards: [tasks-done]
  - id: reject
    from: verify
    to: build
    rework: true
