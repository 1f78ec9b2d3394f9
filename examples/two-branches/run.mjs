// Two branches change one requirement. Git merges the change folders, and archive merges the requirement.
import { formatDiagnostics, unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { buildDelta, buildSpec } from 'specrail/testing';
import { inScratchRepository } from '../scratch.mjs';

const SPEC = 'openspec/specs/loans/spec.md';
const borrow = (days, more = {}) => ({
  name: 'Borrow',
  statement: `The system SHALL lend a book for ${days} days.`,
  scenarios: { 'Book on the shelf': ['a member borrows an available book', 'the loan starts'], ...more },
});

// Each copies the whole requirement from `main`, and knows nothing of the others.
const BRANCHES = {
  'longer-loans': borrow(21),
  'loan-limit': borrow(14, { 'Five books out': ['a member with five books borrows another', 'the loan is refused'] }),
  'shorter-loans': borrow(7),
};

await inScratchRepository({ [SPEC]: buildSpec([borrow(14)], { title: 'loans' }) }, async (repository) => {
  const { folder, git, read, write, commit } = repository;
  const project = await openProject(folder);

  for (const [id, requirement] of Object.entries(BRANCHES)) {
    git('switch', '--create', id, 'main');
    const { path } = unwrap(await project.createChange(id));
    write(`${path}/specs/loans/spec.md`, buildDelta({ modified: [requirement] }));
    commit(`Propose ${id}`);
  }

  git('switch', 'main');
  for (const id of ['longer-loans', 'loan-limit']) {
    git('merge', '--no-edit', id);
    unwrap(await project.archive(id));
    commit(`Archive ${id}`);
  }
  console.log(`The second delta still says 14 days, yet both edits are in the spec:\n\n${read(SPEC)}`);

  git('merge', '--no-edit', 'shorter-loans');
  const { diagnostics } = await project.archive('shorter-loans');
  console.log(
    `A third branch edits the same line as the first, so it is refused:\n\n${formatDiagnostics(diagnostics)}`,
  );
});
