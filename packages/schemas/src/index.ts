// The entry point `specrail/schemas`.

export { builtInContent, type ContentOptions } from './content.ts';
export type { Agent, Capability, Command, Content, Skill } from './content-types.ts';
export { conventionTemplates } from './conventions.ts';
export type { BuiltInIds } from './ids.ts';
export { reviewPrompts } from './review.ts';
export { builtInSchemas } from './schemas.ts';
