// What an agent's context pays at every start, in bytes.
import { unwrap } from 'specrail';
import { agentTools } from 'specrail/adapters';
import { builtInContent, builtInSchemas } from 'specrail/schemas';
import { memoryProject } from 'specrail/testing';

const bytes = (value) => Buffer.byteLength(typeof value === 'string' ? value : JSON.stringify(value));

/** For a project with every built-in schema installed, and one change under way. */
export async function startCost(language) {
  const project = memoryProject();
  unwrap(await project.createChange('export-rows', { schema: 'comet-full' }));
  const schemas = await Promise.all(builtInSchemas.map(async ({ name }) => unwrap(await project.showSchema(name))));
  const { skills, commands, agents, rule, bootstrap } = builtInContent(schemas, { language });
  const tools = Object.values(agentTools(project)).map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  const listed = [...skills, ...commands, ...agents].map(
    ({ id, name = id, description }) => `${name}: ${description}\n`,
  );
  return {
    tools: bytes(tools),
    descriptions: bytes(listed.join('')),
    hook: bytes(unwrap(await project.resume()).text + bootstrap),
    rule: bytes(rule),
  };
}
