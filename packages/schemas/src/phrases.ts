// The sentences that are built around a schema's data, in each language.

const en = {
  none: 'None.',
  artifact: (id: string, file: string): string => `${id}, in ${file}.`,
  buildsOn: (ids: string): string => `It builds on ${ids}.`,
  optional: 'Optional.',
  followsTasks: 'It follows the tasks.',
  role: (id: string): string => `Role: ${id}.`,
  skill: (name: string): string => `Skill: ${name}.`,
  phase: (id: string): string => `${id}.`,
  sourceOpen: 'Source may be written.',
  sourceClosed: 'Source may not be written.',
  event: (id: string, to: string): string => `${id} to ${to}`,
  events: (list: string): string => `Events: ${list}.`,
  phaseRule: (schema: string, order: string, open: string): string =>
    `In ${schema} the phases are ${order}. Write source ${open ? `only in ${open}` : 'in none'}.`,
  namedByStep: 'what your step names',
  sourceFiles: 'source files',
  nothing: 'nothing',
};

export type Phrases = typeof en;

const zh: Phrases = {
  none: '无。',
  artifact: (id, file) => `${id}，位于 ${file}。`,
  buildsOn: (ids) => `依赖 ${ids}。`,
  optional: '可选。',
  followsTasks: '在任务完成后编写。',
  role: (id) => `角色：${id}。`,
  skill: (name) => `技能：${name}。`,
  phase: (id) => `${id}。`,
  sourceOpen: '可以修改源码。',
  sourceClosed: '不得修改源码。',
  event: (id, to) => `${id} 进入 ${to}`,
  events: (list) => `事件：${list}。`,
  phaseRule: (schema, order, open) =>
    `${schema} 的阶段依次为 ${order}。${open ? `只能在 ${open} 阶段` : '任何阶段都不得'}修改源码。`,
  namedByStep: '当前步骤指定的文件',
  sourceFiles: '源码文件',
  nothing: '无',
};

export const PHRASES = { en, zh };
