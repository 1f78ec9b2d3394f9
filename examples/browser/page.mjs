import proposal from '../sample/openspec/changes/longer-loans/proposal.md';
import delta from '../sample/openspec/changes/longer-loans/specs/loans/spec.md';
import spec from '../sample/openspec/specs/loans/spec.md';
import schema from './schema.yaml';
import { viewsOf } from './views.mjs';

const element = (id) => document.getElementById(id);
let latest = 0;

async function redraw() {
  const mine = ++latest;
  const files = { spec, proposal, schema: element('schema').value, delta: element('delta').value };
  const views = await viewsOf(files).catch((error) => ({ problems: error.message }));
  if (mine !== latest) return;
  for (const id of ['graph', 'phases', 'merge', 'map']) element(id).innerHTML = views[id] ?? '';
  for (const id of ['merged', 'problems']) element(id).textContent = views[id] ?? '';
}

element('schema').value = schema;
element('delta').value = delta;
document.addEventListener('input', redraw);
redraw();
