// The page asks for the map again and again. Each call reads the files afresh, so no watcher has to
// follow an editor's renames, or the change's move to the archive.
import { createMindMap } from '../browser/mind-map.mjs';

const draw = createMindMap(document.querySelector('svg'));

for (let shown; ; await new Promise((resolve) => setTimeout(resolve, 400))) {
  const { text = shown, problem = '' } = await fetch('/map')
    .then((response) => (response.ok ? response.json() : response.text().then((problem) => ({ problem }))))
    .catch(() => ({ problem: 'The server has stopped.' }));
  document.querySelector('pre').textContent = problem;
  if (text !== shown) await draw(text);
  shown = text;
}
