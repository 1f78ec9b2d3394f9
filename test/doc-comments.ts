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
  const path = `${root}packages/${file}`;
  const program = editorOf([path]).getProgram() as ts.Program;
  const checker = program.getTypeChecker();
  const property = (type: ts.Type | undefined, name: string): ts.Type | undefined => {
    const symbol = type?.getProperty(name);
    return symbol && checker.getTypeOfSymbol(symbol);
  };
  const declared = checker.getTypeAtLocation(names.reduce(valueNamed, program.getSourceFile(path) as ts.Node));
  return contentOf(checker, property(property(declared, '_zod'), 'input') ?? declared, new Map()).keys;
}

/** The same for a type or a value that a file exports, by the properties of its type and not by where they are written. */
export function keysOfType(file: string, exported: string, ...properties: string[]): Key[] {
  const path = `${root}packages/${file}`;
  const program = editorOf([path]).getProgram() as ts.Program;
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile(path) as ts.Node) as ts.Symbol;
  const symbol = checker.tryGetMemberInModuleExports(exported, module) as ts.Symbol;
  let type =
    symbol.flags & ts.SymbolFlags.Type ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);
  for (const name of [...properties, '_zod', 'input']) {
    const property = type.getProperty(name);
    if (property) type = checker.getTypeOfSymbol(property);
  }
  return contentOf(checker, type, new Map()).keys;
}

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
function contentOf(checker: ts.TypeChecker, type: ts.Type, seen: Map<ts.Type, Key[]>): Pick<Key, 'step' | 'keys'> {
  for (const choice of choicesOf(type).filter(({ flags }) => flags & ts.TypeFlags.Object)) {
    const isList = checker.isArrayType(choice);
    if (!isList && choice.getProperties().length > 0) return { step: '', keys: keysOf(checker, choice, seen) };
    const item = isList ? choice.getNumberIndexType() : choice.getStringIndexType();
    const inner = item && contentOf(checker, item, seen);
    if (inner) return { step: `${isList ? '[]' : '.<name>'}${inner.step}`, keys: inner.keys };
  }
  return { step: '', keys: [] };
}

function keysOf(checker: ts.TypeChecker, object: ts.Type, seen: Map<ts.Type, Key[]>): Key[] {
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
      type: [...new Set(choicesOf(type).map((choice) => wordFor(checker, choice)))].sort().join(' or '),
      ...contentOf(checker, type, seen),
    });
  }
  return keys;
}

function wordFor(checker: ts.TypeChecker, type: ts.Type): string {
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
