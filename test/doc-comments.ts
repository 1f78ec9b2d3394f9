// Reads the doc comments on an object's keys through the compiler, so that descriptions need no code at run time.

import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const root = fileURLToPath(new URL('..', import.meta.url)).replaceAll('\\', '/');
const config = ts.parseJsonConfigFileContent(
  ts.readConfigFile(`${root}tsconfig.json`, ts.sys.readFile).config,
  ts.sys,
  root,
);
const documents = ts.createDocumentRegistry();

/** What an editor knows of these files. `unsaved` holds the text of those that are not on disk. */
function editorOf(files: string[], unsaved: Record<string, string> = {}): ts.LanguageService {
  const readFile = (file: string): string | undefined => unsaved[file] ?? ts.sys.readFile(file);
  const host: ts.LanguageServiceHost = {
    getCompilationSettings: () => ({ ...config.options, noEmit: false, declaration: true, emitDeclarationOnly: true }),
    getScriptFileNames: () => files,
    getScriptVersion: (file) => unsaved[file] ?? '',
    getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(readFile(file) ?? ''),
    getCurrentDirectory: () => root,
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    fileExists: (file) => file in unsaved || ts.sys.fileExists(file),
    readFile,
  };
  return ts.createLanguageService(host, documents);
}

/** The public entries, such as `specrail/node`, each with its file. */
export const ENTRIES = Object.entries(config.options.paths ?? {})
  .filter(([name]) => name.startsWith('specrail'))
  .map(([name, [path = '']]) => ({ name, file: path.replace('./packages/', '') }));

const program = ts.createProgram(
  ENTRIES.map(({ file }) => `${root}packages/${file}`),
  config.options,
);
const checker = program.getTypeChecker();
const sourceOf = (file: string): ts.Node => program.getSourceFile(`${root}packages/${file}`) as ts.Node;

const oneLine = (parts: ts.SymbolDisplayPart[] | undefined): string =>
  ts.displayPartsToString(parts).replace(/\s+/g, ' ');

/**
 * The description that an editor shows for the word after each `^` in some code. `built`, a file under `packages/`,
 * is seen as its emitted declarations, since those are all that a user of the package gets.
 */
export function hoverTexts(marked: string, built: string): string[] {
  const [file, source] = [`${root}test/hovered.ts`, `${root}packages/${built}`];
  const declarations = editorOf([source]).getEmitOutput(source, true).outputFiles[0]?.text ?? '';
  const editor = editorOf([file], { [file]: marked.replaceAll('^', ' '), [source]: declarations });
  return Array.from(marked.matchAll(/\^/g), ({ index }) =>
    oneLine(editor.getQuickInfoAtPosition(file, index + 1)?.documentation),
  );
}

export interface Key {
  name: string;
  /** Its doc comment on one line. Empty when it has none. */
  description: string;
  optional: boolean;
  /** What it holds, in YAML's terms, such as "text or list". */
  type: string;
  /** What stands between this key and those inside it: `[]` for a list, and `.<name>` for a record. */
  step: string;
  /** The keys inside it. Keys of one type share one list, so a recursive shape gives a circle. */
  keys: Key[];
}

/**
 * The keys of a zod object, or of a plain one, in a file under `packages/`. Each name is that of a variable or a
 * property inside the one before, as in `keysIn(file, 'fileGuards', 'file', 'args')`.
 */
export function keysIn(file: string, ...names: string[]): Key[] {
  const property = (type: ts.Type | undefined, name: string): ts.Type | undefined => {
    const symbol = type?.getProperty(name);
    return symbol && checker.getTypeOfSymbol(symbol);
  };
  const declared = checker.getTypeAtLocation(names.reduce(valueNamed, sourceOf(file)));
  return contentOf(property(property(declared, '_zod'), 'input') ?? declared, new Map()).keys;
}

const exportsOf = (file: string): ts.Symbol[] =>
  checker
    .getExportsOfModule(checker.getSymbolAtLocation(sourceOf(file)) as ts.Symbol)
    .map((symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol));

function exportedType(file: string, exported: string): ts.Type {
  const symbol = exportsOf(file).find(({ name }) => name === exported) as ts.Symbol;
  return symbol.flags & ts.SymbolFlags.Type ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);
}

/** The same for a type or a value that a file exports, by the properties of its type and not by where they are written. */
export function keysOfType(file: string, exported: string, ...properties: string[]): Key[] {
  let type = exportedType(file, exported);
  for (const name of [...properties, '_zod', 'input']) {
    const property = type.getProperty(name);
    if (property) type = checker.getTypeOfSymbol(property);
  }
  return contentOf(type, new Map()).keys;
}

/** A value or a method. */
export interface Member {
  /** Its name, with its parameters if it is a function, as in `tick(id, task, options?)`. */
  name: string;
  description: string;
  /** The folder below `src/` that declares it. */
  folder?: string;
}

function memberOf(symbol: ts.Symbol): Member {
  const overloads = checker
    .getTypeOfSymbol(symbol)
    .getCallSignatures()
    .map((one) => one.getDeclaration().parameters);
  const names = overloads.at(-1)?.map((one, i) => {
    const isOptional = checker.isOptionalParameter(one) || overloads.some(({ length }) => length <= i);
    return (ts.isIdentifier(one.name) ? one.name.text : 'options') + (isOptional ? '?' : '');
  });
  return {
    name: names ? `${symbol.name}(${names.join(', ')})` : symbol.name,
    description: oneLine(symbol.getDocumentationComment(checker)),
    folder: /\/src\/([^/]+)\/(?!.*\/src\/)/.exec(symbol.declarations?.[0]?.getSourceFile().fileName ?? '')?.[1],
  };
}

export const valuesOf = (file: string): Member[] =>
  exportsOf(file)
    .filter(({ flags }) => flags & ts.SymbolFlags.Value)
    .map(memberOf);

export const methodsOf = (file: string, exported: string): Member[] =>
  exportedType(file, exported).getProperties().map(memberOf);

/** The value of the least nested variable or property with this name. */
function valueNamed(within: ts.Node, name: string): ts.Node {
  const queue = [within];
  for (const node of queue) {
    const isNamed = ts.isVariableDeclaration(node) || ts.isPropertyAssignment(node);
    if (isNamed && node.initializer && 'text' in node.name && node.name.text === name) return node.initializer;
    node.forEachChild((child) => void queue.push(child));
  }
  throw new Error(`Nothing is declared as "${name}".`);
}

const choicesOf = (type: ts.Type): ts.Type[] =>
  (type.isUnion() ? type.types : [type]).filter(({ flags }) => !(flags & ts.TypeFlags.Undefined));

/** Looks through lists, records and unions for an object with keys. */
function contentOf(type: ts.Type, seen: Map<ts.Type, Key[]>): Pick<Key, 'step' | 'keys'> {
  for (const choice of choicesOf(type).filter(({ flags }) => flags & ts.TypeFlags.Object)) {
    const isList = checker.isArrayType(choice);
    if (!isList && choice.getProperties().length > 0) return { step: '', keys: keysOf(choice, seen) };
    const item = isList ? choice.getNumberIndexType() : choice.getStringIndexType();
    const inner = item && contentOf(item, seen);
    if (inner) return { step: `${isList ? '[]' : '.<name>'}${inner.step}`, keys: inner.keys };
  }
  return { step: '', keys: [] };
}

function keysOf(object: ts.Type, seen: Map<ts.Type, Key[]>): Key[] {
  const known = seen.get(object);
  if (known) return known;
  const keys: Key[] = [];
  seen.set(object, keys);
  // zod's inferred type puts the required keys first, and the manual wants them as they are written.
  const files = object.getProperties().map(({ declarations }) => declarations?.[0]?.getSourceFile());
  const fileOf = ({ declarations }: ts.Symbol): number => files.indexOf(declarations?.[0]?.getSourceFile());
  const position = ({ declarations }: ts.Symbol): number => declarations?.[0]?.pos ?? 0;
  for (const symbol of object.getProperties().toSorted((a, b) => fileOf(a) - fileOf(b) || position(a) - position(b))) {
    const type = checker.getTypeOfSymbol(symbol);
    keys.push({
      name: symbol.name,
      description: oneLine(symbol.getDocumentationComment(checker)),
      optional: Boolean(symbol.flags & ts.SymbolFlags.Optional),
      type: [...new Set(choicesOf(type).map((choice) => wordFor(choice)))].sort().join(' or '),
      ...contentOf(type, seen),
    });
  }
  return keys;
}

function wordFor(type: ts.Type): string {
  if (type.isStringLiteral()) return `\`${type.value}\``;
  if (type.flags & ts.TypeFlags.Object) return checker.isArrayType(type) ? 'list' : 'mapping';
  const name = checker.typeToString(checker.getBaseTypeOfLiteralType(type));
  return { string: 'text', unknown: 'anything' }[name] ?? name;
}

/** Each key with its whole path, followed by the keys inside it where `opens` says so. */
export function pathsOf(keys: Key[], opens: (key: Key) => boolean, prefix = ''): (Key & { path: string })[] {
  return keys.flatMap((key) => {
    const path = prefix + key.name;
    return [{ ...key, path }, ...(opens(key) ? pathsOf(key.keys, opens, `${path}${key.step}.`) : [])];
  });
}
