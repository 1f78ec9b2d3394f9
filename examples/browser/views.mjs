import { createProject, formatDiagnostics, memoryFileSystem, mergeSpec, parseDelta, parseSpec, unwrap } from 'specrail';
import { builtInSchemas } from 'specrail/schemas';
import { drawGraph, drawMerge, drawMindMap, drawPhases } from '../draw.mjs';

const clock = { now: () => new Date(), sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)) };

/** From the files' texts, four drawings as SVG and two texts. What cannot be drawn is empty, and `problems` says why. */
export async function viewsOf({ schema, delta, spec, proposal }) {
  const views = { graph: '', phases: '', merge: '', map: '', merged: '' };

  const merge = mergeSpec(spec, delta);
  const problems = [...merge.diagnostics];
  if (merge.ok) {
    views.merged = merge.value.text;
    views.merge = drawMerge(unwrap(parseSpec(spec)), unwrap(parseSpec(views.merged)), unwrap(parseDelta(delta)));
  }

  const fs = memoryFileSystem({
    'openspec/schemas/playground/schema.yaml': schema,
    'openspec/specs/loans/spec.md': spec,
  });
  const project = createProject({ fs, clock, schemas: builtInSchemas });
  const change = await project.createChange('longer-loans', { schema: 'playground' });
  problems.push(...change.diagnostics);
  if (change.ok) {
    const { id, path } = change.value;
    fs.put({ [`${path}/proposal.md`]: proposal, [`${path}/specs/loans/spec.md`]: delta });
    const status = unwrap(await project.status(id));
    problems.push(...status.artifacts.flatMap((artifact) => artifact.problems ?? []));
    views.graph = drawGraph(status);
    if (status.phase) views.phases = drawPhases(unwrap(await project.showSchema('playground')), status.phase);
    views.map = drawMindMap(unwrap(await project.mindMap({ change: id })).tree);
  }

  return { ...views, problems: formatDiagnostics(problems) };
}
