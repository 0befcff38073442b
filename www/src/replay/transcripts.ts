/** The transcripts in the Replay view, each with its report, and what of them outlives a reload. */

import { type Moment, replay, type ReplayOptions, type ReplayReport } from "shouldertap/replay";
import type { Picked } from "../files/picked.js";
import { bytesOf, readEach, type Reading } from "../files/reading.js";
import { KeptFiles } from "../kept-files.js";

/** No more transcripts are copied once the copies come to this much. */
export const COPIED_MEGABYTES = 50;
const NAMED_LINES = 5;
/** The first release kept one file under this name, and no report. */
const OLD_ENTRY = "transcript";

export interface Report extends ReplayReport {
  timeline: Moment[];
  /** The first lines that were skipped. */
  skipped: number[];
}

interface Entry {
  /** Names its copy in storage. */
  id: string;
  path: string;
  /** The same for one file that is dropped alone and in its folder. */
  stamp: string;
  /** By the default thresholds. */
  report: Report;
}

export interface Transcript extends Entry {
  /** A browser cannot read this again once it has changed on disk, or after a reload. */
  file?: Blob;
  copy?: Blob | undefined;
}

export const hasList = ({ taskWrites }: ReplayReport) => taskWrites > 0;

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

/** Through a stream, or it would be one more handle on the file. */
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
    const withCopy = async (entry: Entry) => ({
      ...(known.get(entry.id) ?? entry),
      copy: await keptReplay.blob(entry.id),
    });
    this.all = await Promise.all(entries.map(withCopy));
    this.kept = { copies: this.all.filter(({ copy }) => copy).length };
  }

  /** The file that the first release kept, until it has been added and kept anew. */
  async oldFile(): Promise<Picked | undefined> {
    const response = await keptReplay.get(OLD_ENTRY);
    const path = decodeURIComponent(response?.headers.get("file-name") ?? "");
    return response && { path, file: new File([await response.blob()], path) };
  }

  /** Gives those that could be replayed. Each takes the place of an earlier drop of that file. */
  async add(files: Picked[], reading: Reading): Promise<Transcript[]> {
    const added: Transcript[] = [];
    // The newest is the likeliest to grow, and so to become unreadable.
    const newestFirst = files.toSorted((a, b) => b.file.lastModified - a.file.lastModified);
    await readEach(newestFirst, reading, async ({ file, path }, onProgress) => {
      const report = await reportOn(file, { signal: reading.signal, onProgress });
      // Without a task list, other thresholds would change nothing.
      const copy = hasList(report) && !isFull(added) ? await copyOf(file) : undefined;
      const stamp = `${file.name} ${file.size} ${file.lastModified}`;
      added.push({ id: String(Math.random()), path, stamp, report, file, copy });
    });
    if (added.length === 0) return added;

    const replaced = new Set(added.flatMap(({ path, stamp }) => [path, stamp]));
    const earlier = this.all.filter((it) => !replaced.has(it.path) && !replaced.has(it.stamp));
    this.all = [...added];
    for (const transcript of earlier) {
      if (isFull(this.all)) transcript.copy = undefined;
      this.all.push(transcript);
    }
    await this.#keep();
    return added;
  }

  async forget(): Promise<void> {
    this.all = [];
    await keptReplay.forget();
  }

  /** The reports go first: they are small, and storage may have no room for the copies. */
  async #keep(): Promise<void> {
    const { all } = this;
    const entries = all.map(({ id, path, stamp, report }): Entry => ({ id, path, stamp, report }));
    this.kept = undefined;
    if (!(await keptReplay.putJson("reports", entries))) return;
    let copies = 0;
    await keptReplay.forgetAllBut(["reports", ...all.flatMap((it) => (it.copy ? it.id : []))]);
    for (const { id, copy } of all) if (copy && (await keptReplay.put(id, copy))) copies++;
    this.kept = { copies };
    keptReplay.tellOtherTabs("written");
  }
}
