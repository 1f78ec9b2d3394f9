import type { Session } from './session.ts';

/** The Markdown files below a folder, relative to it. */
export const markdownIn = async (session: Session, folder: string): Promise<string[]> =>
  (await session.files.files(folder)).filter((file) => /\.md$/i.test(file));

/** Their texts, by those paths. */
export async function documentsIn(session: Session, folder: string): Promise<Record<string, string>> {
  const documents: Record<string, string> = {};
  for (const name of await markdownIn(session, folder))
    documents[name] = (await session.files.text(`${folder}/${name}`)) ?? '';
  return documents;
}
