// What a project needs from this workspace. The build gives it to `openProject` in place of the index.
export { reviewPrompts } from './review.ts';
export { builtInSchemas } from './schemas.ts';
