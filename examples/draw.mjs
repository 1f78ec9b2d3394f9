// Draws SVG, as text, for the browser page and the live mind map. `draw.css` has the colours.

const CHARACTER = 7.3;
const LONGEST_LABEL = 40;
const HEIGHT = 26;
const ROW = 36;
const ZOOM = 1.2;

/** Labels come from users' files, so none may be read as markup. */
export const asText = (text) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function clipped(label) {
  const characters = [...label];
  return characters.length > LONGEST_LABEL ? `${characters.slice(0, LONGEST_LABEL - 1).join('')}…` : label;
}

/** In a monospace font, where East Asian characters take two cells. */
const widthOf = (label) => 20 + CHARACTER * clipped(label).replace(/[\u2e80-\uffff]/g, '..').length;

/** Lays out boxes `{ label, kind, column, row }`, and joins them by links `{ from, to, label }`. */
function draw(boxes, links, { gap, arrows = true }) {
  const widths = [];
  for (const { column, label } of boxes) widths[column] = Math.max(widths[column] ?? 0, widthOf(label));
  const lefts = [2];
  for (const width of widths) lefts.push(lefts.at(-1) + (width ?? 0) + gap);
  const left = (box) => lefts[box.column];
  const right = (box) => left(box) + (arrows ? widths[box.column] : widthOf(box.label));
  const middle = (box) => ROW * (box.row + 0.5);
  let [top, bottom] = [0, boxes.reduce((lowest, box) => Math.max(lowest, middle(box) + ROW / 2), 0)];

  function route({ from, to, label }) {
    const [y1, y2] = [middle(from), middle(to)];
    const span = to.column - from.column;
    if (span === 1 || (span > 1 && !label)) {
      const [x1, x2] = [right(from), left(to)];
      const x = x2 - gap / 2;
      return { path: `M${x1} ${y1}H${x2 - gap}C${x} ${y1} ${x} ${y2} ${x2} ${y2}`, x, y: (y1 + y2) / 2 - 7 };
    }
    // A link that skips ahead arcs above the row, and one that goes back arcs below it.
    const side = span > 0 ? -1 : 1;
    const [x1, x2] = [(left(from) + right(from)) / 2 + side * -10, (left(to) + right(to)) / 2 + side * 10];
    const edge = y1 + (side * HEIGHT) / 2;
    const peak = edge + side * 22 * Math.max(1, Math.abs(span));
    [top, bottom] = [Math.min(top, peak - 14), Math.max(bottom, peak + 14)];
    const y = edge + (peak - edge) * 0.75 + (side > 0 ? 13 : -5);
    return { path: `M${x1} ${edge}C${x1} ${peak} ${x2} ${peak} ${x2} ${edge}`, x: (x1 + x2) / 2, y };
  }

  const lines = links.map((link) => {
    const { path, x, y } = route(link);
    const caption = link.label ? `<text class="caption" x="${x}" y="${y}">${asText(clipped(link.label))}</text>` : '';
    return `<path class="link" d="${path}"${arrows ? ' marker-end="url(#arrow)"' : ''}/>${caption}`;
  });
  const shapes = boxes.map(
    (box) => `<g class="box ${box.kind}"><title>${asText(box.label)}</title>
<rect x="${left(box)}" y="${middle(box) - HEIGHT / 2}" width="${right(box) - left(box)}" height="${HEIGHT}" rx="7"/>
<text x="${(left(box) + right(box)) / 2}" y="${middle(box) + 4}">${asText(clipped(box.label))}</text></g>`,
  );
  const width = Math.max(0, lefts.at(-1) - gap + 2);
  return `<svg role="img" width="${width * ZOOM}" viewBox="0 ${top} ${width} ${bottom - top}">
<marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>
${lines.join('')}${shapes.join('')}</svg>`;
}

/** A change's artifacts, each to the right of what it requires. */
export function drawGraph({ artifacts }) {
  const boxes = new Map();
  const rows = [];
  // They come in build order, so what one requires is already placed.
  for (const { id, status, requires } of artifacts) {
    const column = Math.max(-1, ...requires.map((needed) => boxes.get(needed).column)) + 1;
    rows[column] = (rows[column] ?? -1) + 1;
    boxes.set(id, { label: id, kind: status, column, row: rows[column] });
  }
  const links = artifacts.flatMap(({ id, requires }) =>
    requires.map((needed) => ({ from: boxes.get(needed), to: boxes.get(id) })),
  );
  return draw([...boxes.values()], links, { gap: 44 });
}

/** A schema's phases in a row, joined by its events. */
export function drawPhases({ phases, events }, current) {
  const boxes = new Map(
    phases.map(({ id }, column) => [id, { label: id, kind: id === current ? 'ready' : 'plain', column, row: 0 }]),
  );
  const links = new Map();
  for (const { id, from, to } of events) {
    for (const phase of from) {
      const key = JSON.stringify([phase, to]);
      const label = links.has(key) ? `${links.get(key).label}, ${id}` : id;
      if (boxes.has(phase) && boxes.has(to)) links.set(key, { from: boxes.get(phase), to: boxes.get(to), label });
    }
  }
  const forward = [...links.values()].filter(({ from, to }) => to.column === from.column + 1);
  return draw([...boxes.values()], [...links.values()], {
    gap: Math.max(44, ...forward.map(({ label }) => widthOf(label))),
  });
}

/** Each requirement before a merge, and what became of it. */
export function drawMerge(before, after, { renamed }) {
  const newNames = new Map(renamed.map(({ from, to }) => [from, to]));
  const unmatched = new Map(after.requirements.map((requirement) => [requirement.name, requirement]));
  const pairs = before.requirements.map((old) => {
    const now = unmatched.get(newNames.get(old.name) ?? old.name);
    unmatched.delete(now?.name);
    if (!now) return [old.name, 'removed', '—'];
    return [
      old.name,
      now.name !== old.name ? 'renamed' : now.text.trim() === old.text.trim() ? 'kept' : 'modified',
      now.name,
    ];
  });
  const links = [...pairs, ...Array.from(unmatched.keys(), (name) => ['—', 'added', name])].map(
    ([from, kind, to], row) => ({
      from: { label: from, kind: 'plain', column: 0, row },
      to: { label: to, kind, column: 1, row },
      label: kind,
    }),
  );
  return draw(
    links.flatMap(({ from, to }) => [from, to]),
    links,
    { gap: 96 },
  );
}

/** The `tree` of `project.mindMap`, with each node level with the middle of its children. */
export function drawMindMap(tree) {
  const boxes = [];
  const links = [];
  let leaves = 0;
  function place({ label, children = [] }, column) {
    const placed = children.map((child) => place(child, column + 1));
    const row = placed.length > 0 ? (placed[0].row + placed.at(-1).row) / 2 : leaves++;
    const box = { label, kind: label.startsWith('☑') ? 'done' : (['root', 'file'][column] ?? 'plain'), column, row };
    boxes.push(box);
    for (const child of placed) links.push({ from: box, to: child });
    return box;
  }
  place(tree, 0);
  return draw(boxes, links, { gap: 28, arrows: false });
}
