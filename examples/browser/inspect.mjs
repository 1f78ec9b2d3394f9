// Puts the edited files in a project in memory, and asks the library about it. This file needs no browser.
import { applyPatch } from 'diff';
import { graphToMermaid, machineToMermaid } from 'specrail';
import { builtInSchemas } from 'specrail/schemas';
import { memoryProject } from 'specrail/testing';

const CHANGE = 'longer-loans';

/** Where each edited file lies in the project. */
export const pathsOf = (schemaName) => ({
  schema: `openspec/schemas/${schemaName}/schema.yaml`,
  spec: 'openspec/specs/loans/spec.md',
  delta: `openspec/changes/${CHANGE}/specs/loans/spec.md`,
  proposal: `openspec/changes/${CHANGE}/proposal.md`,
});

export async function projectOf(schemaName, texts) {
  const paths = pathsOf(schemaName);
  const project = memoryProject({
    'openspec/config.yaml': `schema: ${schemaName}\n`,
    [paths.schema]: texts.schema,
    [paths.spec]: texts.spec,
  });
  const { templates = {} } = builtInSchemas.find(({ name }) => name === schemaName) ?? {};
  for (const [file, text] of Object.entries(templates))
    project.fs.put({ [`openspec/schemas/${schemaName}/templates/${file}`]: text });
  // A broken schema refuses these calls, and `validate` then says why.
  await project.createChange(CHANGE);
  // Under a schema with no artifact for specs, a new change expects no delta.
  await project.set(CHANGE, { skip_specs: false });
  project.fs.put({ [paths.delta]: texts.delta, [paths.proposal]: texts.proposal });
  return project;
}

/** What `validate` says, and the text of each view. A view is undefined where the library refuses to give it. */
export async function inspect(schemaName, texts, { guards } = {}) {
  const project = await projectOf(schemaName, texts);
  const { ok, diagnostics } = await project.validate();
  const { value: schema } = await project.showSchema(schemaName);
  const { value: status } = await project.status(CHANGE);
  const { value: merge } = await project.diff(CHANGE);
  const { value: mindMap } = await project.mindMap({ change: CHANGE });
  return {
    ok,
    diagnostics,
    artifacts: schema && graphToMermaid(status ?? schema, { direction: 'TB' }),
    phases: schema && machineToMermaid(schema, { phase: status?.phase, guards }),
    merged: merge && applyPatch(texts.spec, merge.diff),
    mindMap: mindMap?.text,
  };
}
