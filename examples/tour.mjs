// Takes a sample project through one whole change, in memory. `openProject` gives the same methods on disk.
import { formatDiagnostics, graphToMermaid, unwrap } from 'specrail';
import { memoryProject } from 'specrail/testing';

const BORROW = `### Requirement: Borrow
The system SHALL lend a book for 14 days.

#### Scenario: Book on the shelf
- **WHEN** a member borrows an available book
- **THEN** the loan starts

#### Scenario: Book on loan
- **WHEN** a member asks for a book that is out
- **THEN** the loan is refused
`;

const SPEC = `# loans Specification

## Purpose
Describes how members of the library borrow books and bring them back.

## Requirements

${BORROW}`;

const DELTA = `## MODIFIED Requirements

${BORROW.replace('14 days', '21 days')}
## ADDED Requirements

### Requirement: Renew
The system SHALL let a member renew a loan once.

#### Scenario: First renewal
- **WHEN** a member renews a loan
- **THEN** it runs for 21 more days
`;

/** What an agent would write, given `project.instructions(id, artifact)`. */
const DRAFTS = {
  proposal: ['proposal.md', '## Why\nTwo weeks is too short for most members.\n'],
  specs: ['specs/loans/spec.md', DELTA],
  design: ['design.md', '## Decisions\nCount renewals on the loan, since a book can be lent again.\n'],
  tasks: ['tasks.md', '## 1. Loans\n- [ ] 1.1 Lend for 21 days\n- [ ] 1.2 Add renewal\n'],
};

const show = (title, text = '') => console.log(`\n== ${title}\n${text}`.trimEnd());

const project = memoryProject({ 'openspec/specs/loans/spec.md': SPEC });
const { id, path } = unwrap(await project.createChange('longer-loans'));
const write = (file, text) => project.fs.put({ [`${path}/${file}`]: text });

show('The artifact graph of a new change, as Mermaid', graphToMermaid(unwrap(await project.status(id))));

show('Each next step');
for (let step; step?.kind !== 'archive'; ) {
  step = unwrap(await project.next(id));
  console.log(`${step.kind.padEnd(9)}${step.summary}`);
  if (step.kind === 'artifact') write(...DRAFTS[step.artifact]);
  else if (step.kind === 'task') unwrap(await project.tick(id, step.task.id));
  else if (step.kind !== 'archive') throw new Error(step.summary);
}

write('specs/loans/spec.md', DELTA.replace(/#### Scenario: Book on loan\n.*\n.*\n\n/, ''));
show(
  'Had the delta left out a scenario, archive would refuse',
  formatDiagnostics((await project.archive(id)).diagnostics),
);
write('specs/loans/spec.md', DELTA);

const plan = unwrap(await project.planArchive(id));
show('What archive does to the spec', plan.diff);

unwrap(await project.apply(plan));
unwrap(await project.validate({ strict: true }));
const { requirements } = unwrap(await project.showSpec('loans'));
show(`Archived as ${plan.path}`, `The spec now requires: ${requirements.map(({ name }) => name).join(', ')}.`);
