// Writes the modules that import the Chinese assets, so that adding one takes only its file.

import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';

const paths = readdirSync(new URL('../packages/schemas/assets/zh', import.meta.url), { recursive: true })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => /\.(?:md|yaml)$/.test(path))
  .sort();
const nameOf = (path) => path.replace(/\W(\w)/g, (_, letter) => letter.toUpperCase());

// They are two, since `instructions` needs no skill and `install` needs no template.
test.each([
  ['content-files', 'skills, guides, commands, subagents and rule', false],
  ['schema-files', 'instructions and templates', true],
])('zh/%s.ts is current', async (module, what, ofSchemas) => {
  const own = paths.filter((path) => path.startsWith('schemas/') === ofSchemas);
  await expect(`// Imports the Chinese ${what}. \`npm run generate\` writes this file.
// biome-ignore-all assist/source/organizeImports: It is generated.

${own.map((path) => `import ${nameOf(path)} from '../../assets/zh/${path}?raw';\n`).join('')}
/** By the path of the English asset. */
// biome-ignore format: It is generated.
export const FILES: Readonly<Record<string, string>> = {
${own.map((path) => `  '${path}': ${nameOf(path)},\n`).join('')}};
`).toMatchFileSnapshot(`../packages/schemas/src/zh/${module}.ts`);
});
