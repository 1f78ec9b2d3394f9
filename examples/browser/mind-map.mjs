// Draws the library's mind-map text, here and in the live mind map.
// Markmap's plugins would fetch scripts from a CDN, and a map of plain labels needs none of them.
import { Transformer } from 'markmap-lib/no-plugins';
import { Markmap } from 'markmap-view';

const transformer = new Transformer();

/** Gives a function that draws a map in `svg`, which must be visible by then. */
export function createMindMap(svg) {
  const map = new Markmap(svg, {
    duration: 0,
    maxWidth: 150,
    maxInitialScale: 1.2,
    paddingX: 6,
    spacingHorizontal: 20,
    spacingVertical: 24,
  });
  return async (text) => {
    await map.setData(transformer.transform(text).root);
    await map.fit();
  };
}
