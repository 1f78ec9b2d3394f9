// Joins the page's parts: each edit is saved, inspected and drawn.
import { drawDiagram } from './diagram.mjs';
import { createComparison, createEditor } from './editors.mjs';
import { loadEdits, originalsOf, saveEdits, schemaNames } from './files.mjs';
import { inspect, pathsOf } from './inspect.mjs';
import { messageItem, verdictOf } from './messages.mjs';
import { createMindMap } from './mind-map.mjs';

const PAUSE_IN_TYPING = 150;

const element = (id) => document.getElementById(id);
const edits = loadEdits();
const editors = new Map();
const texts = {};
const compare = createComparison(element('comparison'));
const drawMindMap = createMindMap(element('map'));

/** Each view draws itself from what `inspect` found, and `needs` the part without which it has nothing to show. */
const VIEWS = {
  workflow: {
    needs: 'artifacts',
    async draw({ artifacts, phases }) {
      await drawDiagram(element('artifacts'), artifacts);
      await drawDiagram(element('phases'), phases);
    },
  },
  merge: { needs: 'merged', draw: ({ merged }) => compare(texts.spec, merged) },
  'mind-map': { needs: 'mindMap', draw: ({ mindMap }) => drawMindMap(mindMap) },
};

function showMessages(found) {
  Object.assign(element('verdict'), { textContent: verdictOf(found), className: found.ok ? 'valid' : 'invalid' });
  const items = found.diagnostics.map((diagnostic) => {
    const [name, editor] = [...editors].find(([, { path }]) => path === diagnostic.file) ?? [];
    const open = () => {
      document.querySelector(`[name=file][value=${name}]`).click();
      editor.goTo(diagnostic.line);
    };
    return messageItem(diagnostic, editor && open);
  });
  element('messages').replaceChildren(...items);
  for (const editor of editors.values()) editor.mark(found.diagnostics);
}

async function redraw() {
  const found = await inspect(edits.schemaName, { ...texts }, { guards: element('guards').checked });
  showMessages(found);
  // Only the open view is drawn, since a hidden one cannot be measured.
  const name = document.querySelector('[name=view]:checked').value;
  const { needs, draw } = VIEWS[name];
  element(name).classList.toggle('refused', found[needs] === undefined);
  if (found[needs] !== undefined) await draw(found);
}

let timer;
let drawing = Promise.resolve();

/** Redraws run one after another, so a slow one cannot paint over a later one. */
function redrawSoon(delay = 0) {
  clearTimeout(timer);
  document.body.ariaBusy = 'true';
  const mine = setTimeout(async () => {
    drawing = drawing.then(redraw).catch((error) => {
      Object.assign(element('verdict'), { textContent: `The page failed: ${error.message}`, className: 'invalid' });
      reportError(error);
    });
    await drawing;
    if (timer === mine) document.body.ariaBusy = 'false';
  }, delay);
  timer = mine;
}

function save() {
  element('unsaved').hidden = saveEdits(edits);
  element('reset').disabled = Object.keys(edits.texts).length === 0;
}

function openFiles() {
  const originals = originalsOf(edits.schemaName);
  for (const [name, path] of Object.entries(pathsOf(edits.schemaName))) {
    texts[name] = edits.texts[path] ?? originals[name];
    const onEdit = (text) => {
      texts[name] = edits.texts[path] = text;
      save();
      redrawSoon(PAUSE_IN_TYPING);
    };
    editors.set(name, createEditor(element(name), { path, text: texts[name], onEdit }));
  }
  save();
  redrawSoon();
}

function showOpenTabs() {
  for (const { value, checked } of document.querySelectorAll('nav [type=radio]')) element(value).hidden = !checked;
}

element('schemas').append(...schemaNames.map((name) => new Option(name, name, false, name === edits.schemaName)));
element('schemas').onchange = ({ target }) => {
  edits.schemaName = target.value;
  openFiles();
};
element('reset').onclick = () => {
  if (!confirm('Discard your edits to every file?')) return;
  edits.texts = {};
  openFiles();
};
element('file-tabs').onchange = showOpenTabs;
element('view-tabs').onchange = () => {
  showOpenTabs();
  redrawSoon();
};
element('guards').onchange = () => redrawSoon();
showOpenTabs();
openFiles();
