/** The transcripts in the Replay view, each with its report, and what of them outlives a reload. */

import { readWords } from "shouldertap/learn";
import { type Moment, replay, type ReplayOptions, type ReplayReport } from "shouldertap/replay";
import type { Picked } from "../files/picked.js";
import { bytesOf, readEach, type Reading } from "../files/reading.js";
import { KeptFiles } from "../kept-files.js";

/** No more transcripts are copied once the copies come to this much. */
export const COPIED_MEGABYTES = 50;
const NAMED_LINES = 5;
/** The first release kept one file under this name, and no report. */
const OLD_ENTRY = "transcript";
/** Raise this number when `replay` gives other figures, so that stored reports are counted anew. */
const COUNTING = 2;

export interface Report extends ReplayReport {
  timeline: Moment[];
  /** The first lines that were skipped. */
  skipped: number[];
}

interface Entry {
  /** Names its copy in storage. */
  id: string;
  path: string;
  /** Tells conversations of one name apart. The first release stored none. */
  opening?: string;
  /** The `COUNTING` of its report. The first release stored none. */
  counting?: number;
  /** By the default thresholds. */
  report: Report;
}

export interface Transcript extends Entry {
  /** A browser cannot read this again once it has changed on disk, or after a reload. */
  file?: Blob | undefined;
  copy?: Blob | undefined;
}

export const hasList = ({ taskWrites }: ReplayReport) => taskWrites > 0;

export const isOutdated = ({ counting }: Entry) => counting !== COUNTING;

/** A digest of the session's id and first message, which stay the same as a transcript grows. */
async function openingOf(blob: Blob, signal: AbortSignal): Promise<string> {
  const { conversation, said } = await readWords(bytesOf(blob), { signal });
  let digest = 0;
  for (const byte of new TextEncoder().encode(JSON.stringify([conversation, said[0]]))) {
    digest = (Math.imul(digest, 31) + byte) | 0;
  }
  return String(digest);
}

/** A path depends on which folder was dropped, and a size and a time change as the file grows. */
function isSameConversation(later: Entry, earlier: Entry): boolean {
  const [one, other] = [`/${later.path}`, `/${earlier.path}`];
  if (!earlier.opening) return one.endsWith(other) || other.endsWith(one);
  // A fork opens as its parent does, but has another name.
  return later.opening === earlier.opening && one.split("/").at(-1) === other.split("/").at(-1);
}

export async function reportOn(blob: Blob, options: ReplayOptions): Promise<Report> {
  const timeline: Moment[] = [];
  const skipped: number[] = [];
  const report = await replay(bytesOf(blob), {
    ...options,
    reminders: { ...options.reminders, version: 2 },
    onMoment: (moment) => moment.type !== "reminder" && timeline.push(moment),
    onWarning: ({ line }) => skipped.length < NAMED_LINES && skipped.push(line),
  });
  return { ...report, timeline, skipped };
}

type Counted = Required<Pick<Entry, "report" | "opening" | "counting">>;

async function count(
  blob: Blob,
  signal: AbortSignal,
  onProgress: (bytes: number) => void,
): Promise<Counted> {
  const report = await reportOn(blob, { signal, onProgress });
  return { report, opening: await openingOf(blob, signal), counting: COUNTING };
}

/** Copies through a stream, or the copy would be one more handle on the file. */
const copyOf = (file: Blob) => new Response(file.stream()).blob().catch(() => undefined);

const isFull = (transcripts: Transcript[]) =>
  transcripts.reduce((sum, { copy }) => sum + (copy?.size ?? 0), 0) >= COPIED_MEGABYTES * 1e6;

export const keptReplay = new KeptFiles();

export class Transcripts {
  /** The latest drop first, and in each the newest file first. */
  all: Transcript[] = [];
  /** What a reload would find: the reports, and so many copies. */
  kept: { copies: number } | undefined;

  /** Rejects if what this browser has kept is damaged. */
  async restore(): Promise<void> {
    const entries = ((await (await keptReplay.get("reports"))?.json()) ?? []) as Entry[];
    const known = new Map(this.all.map((it) => [it.id, it]));
    const copies = await Promise.all(entries.map(({ id }) => keptReplay.blob(id)));
    this.all = entries.map((entry, at) => {
      const { file, copy } = known.get(entry.id) ?? {};
      return { ...entry, file, copy: copies[at] ?? copy };
    });
    this.kept = { copies: copies.filter(Boolean).length };
  }

  /** The copies whose reports are outdated, each under its transcript's id. */
  outdatedCopies(): Picked[] {
    const outdated = this.all.filter(isOutdated);
    return outdated.flatMap(({ id, path, copy }) =>
      copy ? { path, file: new File([copy], id) } : [],
    );
  }

  async recount(copies: Picked[], reading: Reading): Promise<void> {
    const counted = new Map<string, Counted>();
    await readEach(copies, reading, async ({ file }, onProgress) => {
      counted.set(file.name, await count(file, reading.signal, onProgress));
    });
    await this.#change((all) => all.map((it) => ({ ...it, ...counted.get(it.id) })));
  }

  /** The file that the first release kept, until it has been added and kept anew. */
  async oldFile(): Promise<Picked | undefined> {
    const response = await keptReplay.get(OLD_ENTRY);
    const path = decodeURIComponent(response?.headers.get("file-name") ?? "");
    return response && { path, file: new File([await response.blob()], path) };
  }

  /** Gives the transcripts that could be replayed. Each replaces an earlier drop of itself. */
  async add(files: Picked[], reading: Reading): Promise<Transcript[]> {
    const added: Transcript[] = [];
    // The newest is the likeliest to grow, and so to become unreadable.
    const newestFirst = files.toSorted((a, b) => b.file.lastModified - a.file.lastModified);
    await readEach(newestFirst, reading, async ({ file, path }, onProgress) => {
      const counted = await count(file, reading.signal, onProgress);
      // Without a task list, other thresholds would change nothing.
      const copy = hasList(counted.report) && !isFull(added) ? await copyOf(file) : undefined;
      added.push({ id: String(Math.random()), path, ...counted, file, copy });
    });
    if (added.length === 0) return added;

    await this.#change((earlier) => {
      const all = [...added];
      for (const transcript of earlier) {
        if (added.some((it) => isSameConversation(it, transcript))) continue;
        all.push(isFull(all) ? { ...transcript, copy: undefined } : transcript);
      }
      return all;
    });
    return added;
  }

  async forget(): Promise<void> {
    this.all = [];
    await keptReplay.forget();
  }

  /** Edits the stored list, to which another tab may have added while this one was reading. */
  #change(edit: (all: Transcript[]) => Transcript[]): Promise<void> {
    return keptReplay.inTurn(async () => {
      if (this.kept) await this.restore();
      this.all = edit(this.all);
      await this.#keep();
    });
  }

  /** The reports go first: they are small, and storage may have no room for the copies. */
  async #keep(): Promise<void> {
    const { all } = this;
    const entries = all.map((it) => ({ ...it, file: undefined, copy: undefined }));
    this.kept = undefined;
    if (!(await keptReplay.putJson("reports", entries))) return;
    let copies = 0;
    await keptReplay.forgetAllBut(["reports", ...all.flatMap((it) => (it.copy ? it.id : []))]);
    for (const { id, copy } of all) if (copy && (await keptReplay.put(id, copy))) copies++;
    this.kept = { copies };
    keptReplay.tellOtherTabs("written");
  }
}
