// Each function runs inside the page, so it can use nothing from outside itself.

/** What makes a drawing hard to read: small text, labels that overlap, links behind boxes, or parts out of sight. */
export function faultsOfDrawing(svg, { mayScroll }) {
  const faults = [];
  const within = (x, y, { left, right, top, bottom }, margin) =>
    x > left + margin && x < right - margin && y > top + margin && y < bottom - margin;
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;

  const labels = [...svg.querySelectorAll('foreignObject')].filter((label) => label.textContent.trim());
  if (labels.length === 0) faults.push('Nothing is drawn.');
  const frame = svg.parentElement.getBoundingClientRect();
  for (const [i, label] of labels.entries()) {
    const [text, box] = [label.textContent, label.getBoundingClientRect()];
    const font = getComputedStyle([...label.querySelectorAll('*')].at(-1)).fontSize;
    const size = Number.parseFloat(font) * label.getScreenCTM().a;
    if (size < 11.95) faults.push(`"${text}" is ${size.toFixed(1)} px high.`);
    if (!mayScroll && !(within(box.left, box.top, frame, -1) && within(box.right, box.bottom, frame, -1)))
      faults.push(`"${text}" is out of sight.`);
    for (const other of labels.slice(0, i))
      if (overlap(box, other.getBoundingClientRect())) faults.push(`"${text}" overlaps "${other.textContent}".`);
  }

  const nodes = [...svg.querySelectorAll('.node')].filter((node) => node.textContent.trim());
  const links = svg.querySelectorAll('path[data-edge]');
  if (nodes.length > 1 && links.length === 0) faults.push('No link is drawn.');
  for (const link of links) {
    const points = Array.from({ length: link.getTotalLength() / 2 }, (_, i) =>
      link.getPointAtLength(2 * i).matrixTransform(link.getScreenCTM()),
    );
    for (const node of nodes) {
      const box = node.getBoundingClientRect();
      if (points.some(({ x, y }) => within(x, y, box, 3))) faults.push(`A link passes behind "${node.textContent}".`);
    }
  }
  return faults;
}

/** The text of each label, or its HTML where the text has become markup. */
export const labelsOfDrawing = (svg) =>
  [...svg.querySelectorAll('foreignObject')]
    .map((label) => (label.querySelector(':not(div, span, p)') ? label.innerHTML : label.textContent))
    .filter(Boolean);
