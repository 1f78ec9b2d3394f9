// A workflow for audited work: two approvers, a security review where certain paths change, and a rejected end.
import { defineSchema } from 'specrail';

const SENSITIVE = ['src/auth/**', 'src/payments/**'];

export const schema = defineSchema({
  name: 'regulated',
  extends: 'spec-driven',
  approvals: {
    plan: {
      question: 'May this be built?',
      covers: ['$change/proposal.md', '$change/specs/**', '$change/tasks.md'],
      fixedTasks: true,
      people: ['product-lead', 'tech-lead', 'compliance-lead'],
      count: 2,
      agentReport: false,
    },
    security: {
      question: 'Is this work safe to release?',
      source: true,
      notBy: ['plan'],
      agentReport: false,
    },
  },
  phases: [
    { id: 'plan', write: { source: false } },
    { id: 'build', write: { source: true } },
    { id: 'rejected', write: { source: false }, final: true },
  ],
  events: [
    {
      id: 'start',
      from: 'plan',
      to: 'build',
      guards: ['artifacts-done', { use: 'approved', with: { approval: 'plan' } }],
    },
    { id: 'reject', from: ['plan', 'build'], to: 'rejected', hostOnly: true },
  ],
  archive: { guards: [{ use: 'approved', with: { approval: 'security' }, ifTouches: SENSITIVE }] },
});
