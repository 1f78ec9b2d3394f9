// Imports a user's module. A program that runs from cached bytecode has no `import()`, and is handed this one.

export const importModule = (url: string): Promise<Record<string, unknown>> => import(url);
