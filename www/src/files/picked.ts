/** The files that the person dropped or chose. Folders are searched as the commands search them. */

export interface Picked {
  file: File;
  /** Its name, after those of the folders that it was found in. */
  path: string;
}

const TRANSCRIPT = /\.(jsonl?|jsonl\.zst)$|^opencode[\w.-]*\.db$/i;
/** The names under which agents look for project memory. */
const MEMORY = /^(AGENTS|CLAUDE|GEMINI|QWEN|copilot-instructions)(\.\w+)?\.md$|^\.\w+rules$/i;
const NOT_SEARCHED = new Set([".git", "node_modules", "subagents", "tool-results"]);

export const isFromFolder = ({ path }: Pick<Picked, "path">) => path.includes("/");

export const hasMemoryName = (name: string) => MEMORY.test(name);

const isWanted = (name: string) => TRANSCRIPT.test(name) || hasMemoryName(name);

/** A folder's memory files are of use only to Learn. */
export const withoutMemory = (files: Picked[]) =>
  files.filter((picked) => !isFromFolder(picked) || !hasMemoryName(picked.file.name));

/** What a file picker or a folder picker gave. */
export function chosen(files: Iterable<File>): Picked[] {
  const all = [...files].map((file) => ({ file, path: file.webkitRelativePath || file.name }));
  const isSearched = (path: string) =>
    !path.split("/").some((name, depth) => depth > 0 && NOT_SEARCHED.has(name));
  return all.filter((it) => !isFromFolder(it) || (isWanted(it.file.name) && isSearched(it.path)));
}

/** Told of a file or a subfolder that cannot be opened, which costs only itself. */
type OnFault = (path: string, error: unknown) => void;

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const all: FileSystemEntry[] = [];
  for (;;) {
    // A reader gives a hundred entries at a time.
    const some = await new Promise<FileSystemEntry[]>((...end) => reader.readEntries(...end));
    if (some.length === 0) return all;
    all.push(...some);
  }
}

async function search(entry: FileSystemEntry, onFault: OnFault): Promise<Picked[]> {
  const path = entry.fullPath.slice(1);
  try {
    if (entry.isFile) {
      const file = await new Promise<File>((...end) => (entry as FileSystemFileEntry).file(...end));
      return [{ file, path }];
    }
    const wanted = (await entriesOf(entry as FileSystemDirectoryEntry)).filter(
      ({ isFile, name }) => (isFile ? isWanted(name) : !NOT_SEARCHED.has(name)),
    );
    return (await Promise.all(wanted.map((inner) => search(inner, onFault)))).flat();
  } catch (error) {
    onFault(path, error);
    return [];
  }
}

/** Must be called during the drop event, after which the browser empties `items`. */
export async function dropped({ items }: DataTransfer, onFault: OnFault): Promise<Picked[]> {
  const found = [...items].map(async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return search(entry, onFault);
    return file ? chosen([file]) : [];
  });
  return (await Promise.all(found)).flat();
}
