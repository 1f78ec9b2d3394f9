// Draws the library's Mermaid text.
import elk from '@mermaid-js/layout-elk';
import mermaid from 'mermaid';

const FONT_SIZE = 14;
const SMALLEST_FONT_SIZE = 12;

// Mermaid's default layout lets labels overlap where an event leads back. The ELK layout makes room for them.
mermaid.registerLayoutLoaders(elk);
mermaid.initialize({
  layout: 'elk',
  // Where either of two phases could go on top, the schema's order decides.
  elk: { cycleBreakingStrategy: 'GREEDY_MODEL_ORDER' },
  startOnLoad: false,
  suppressErrorRendering: true,
  theme: 'base',
  themeVariables: {
    fontFamily: 'system-ui, sans-serif',
    fontSize: `${FONT_SIZE}px`,
    primaryColor: '#eef0fd',
    primaryBorderColor: '#7c86d9',
    primaryTextColor: '#1d2433',
    lineColor: '#667085',
    edgeLabelBackground: '#ffffff',
  },
  flowchart: { padding: 8 },
});

let drawn = 0;

/** A diagram shrinks to fit its box only while it can be read. Beyond that, the box scrolls. */
export async function drawDiagram(box, text) {
  box.innerHTML = (await mermaid.render(`diagram-${drawn++}`, text)).svg;
  const svg = box.querySelector('svg');
  const { width, height } = svg.viewBox.baseVal;
  const least = SMALLEST_FONT_SIZE / FONT_SIZE;
  Object.assign(svg.style, {
    maxWidth: `${width}px`,
    maxHeight: `${height}px`,
    minWidth: `${width * least}px`,
    minHeight: `${height * least}px`,
  });
}
