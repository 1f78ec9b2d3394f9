const parentOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/**
 * A filesystem on a flat key-value store, with one key for each path. No call awaits, so each is atomic:
 * over a database, make each one a transaction.
 * @returns {import('specrail').FileSystem}
 */
export function mapFileSystem(store = new Map()) {
  const folder = () => ({ kind: 'directory', mode: 0o755, modified: 0 });
  if (!store.has('')) store.set('', folder());
  const isFolder = (path) => store.get(path)?.kind === 'directory';
  const below = (path) => [...store.keys()].filter((key) => key !== '' && (path === '' || key.startsWith(`${path}/`)));

  /** Sets or removes an entry. Locks rely on a folder's `modified` growing when that happens. */
  function place(path, entry) {
    if (entry) store.set(path, entry);
    else store.delete(path);
    const parent = store.get(parentOf(path));
    store.set(parentOf(path), { ...parent, modified: parent.modified + 1 });
  }

  return {
    read: async (path, maxBytes) => store.get(path)?.bytes?.slice(0, maxBytes) ?? null,
    async list(path) {
      if (!isFolder(path)) return null;
      const children = below(path).filter((key) => parentOf(key) === path);
      return children.map((key) => ({ name: key.split('/').at(-1), kind: store.get(key).kind }));
    },
    async stat(path) {
      const entry = store.get(path);
      return entry ? { kind: entry.kind, mode: entry.mode, modified: entry.modified } : null;
    },
    // There are no links to resolve.
    realPath: async (path) => path,
    async create(path, bytes, mode = 0o644) {
      if (store.has(path) || !isFolder(parentOf(path))) return false;
      place(path, { kind: 'file', bytes: new Uint8Array(bytes), mode, modified: Date.now() });
      return true;
    },
    async makeFolder(path) {
      if (store.has(path)) return;
      if (!isFolder(parentOf(path))) throw new Error(`There is no folder to hold "${path}".`);
      place(path, folder());
    },
    async remove(path) {
      if (store.has(path) && below(path).length === 0) place(path, null);
    },
    async rename(from, to) {
      if (!store.has(from) || !isFolder(parentOf(to)) || isFolder(to))
        throw new Error(`Cannot move "${from}" to "${to}".`);
      for (const key of below(from)) {
        store.set(to + key.slice(from.length), store.get(key));
        store.delete(key);
      }
      place(to, store.get(from));
      place(from, null);
    },
    async flush() {},
  };
}
