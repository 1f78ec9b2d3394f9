// What a project needs from this workspace.

// Chunks are cut by what an entry can reach, so through the index every project would load the skills.
export { reviewPrompts } from './review.ts';
export { builtInSchemas } from './schemas.ts';
