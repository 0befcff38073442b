/** `shouldertap learn` in a browser: the same steps, with no DOM in them. */

import { createTap, type DiffLine, type HintRecord, type Tap } from "shouldertap";
import { Learner, type Listing, type Model, type Plan } from "shouldertap/learn";
import { PROMPT_TOKENS, readWords } from "shouldertap/learn";
import type { Picked } from "../files/picked.js";
import { bytesOf, readEach, type Reading } from "../files/reading.js";
import { KeptFiles } from "../kept-files.js";
import type { MemoryFile } from "./memory-file.js";

/** As many as a tap keeps pending. */
const MOST_SUGGESTIONS = 100;

/**
 * Answers cost money and a no should stay a no, so both outlive a reload. The memory file does not:
 * a download made from an old copy would undo what has been written to the file since.
 */
interface Kept {
  notes?: unknown;
  dismissed?: HintRecord[];
}

export const keptLearning = new KeptFiles("learn");

export class Learning {
  memoryFile: MemoryFile | undefined;
  /** That file's text, with the added lines. */
  memory = "";
  /** The person's wording of each accepted suggestion, by its id. */
  readonly added = new Map<string, string>();
  promptTokens = PROMPT_TOKENS;
  /** What no model has judged yet. */
  plan!: Plan;
  listing!: Listing;
  /** Whether a model has answered about any excerpt, and whether any rule came of it. */
  isJudged = false;
  hasRules = false;
  /** Whether a reload would find the latest notes. */
  isKept = true;
  readonly #tap: Tap;
  #learner!: Learner;
  #isAskingAgain = false;

  /** Rejects if what this browser has kept is damaged. What it does not keep comes from `before`. */
  static async restore(before?: Learning): Promise<Learning> {
    return Learning.start((await (await keptLearning.get("learning"))?.json()) as Kept, before);
  }

  static async start({ notes, dismissed = [] }: Kept = {}, before?: Learning): Promise<Learning> {
    const accepted = before ? before.#tap.decisions().filter(({ id }) => before.added.has(id)) : [];
    const learning = new Learning([
      ...dismissed.filter(({ id }) => !before?.added.has(id)),
      ...accepted,
    ]);
    if (before) {
      const { memoryFile, memory, added, promptTokens } = before;
      Object.assign(learning, { memoryFile, memory, added, promptTokens });
    }
    learning.#learner = await Learner.start(learning.#tap, notes);
    await learning.refresh();
    return learning;
  }

  private constructor(decisions: HintRecord[]) {
    this.#tap = createTap({ memory: () => this.memory, decisions });
  }

  async read(files: Picked[], reading: Reading): Promise<void> {
    const stampOf = ({ size, lastModified }: File) => `${size} ${lastModified}`;
    const unread = files.filter(({ path, file }) => !this.#learner.hasRead(path, stampOf(file)));
    // The command's order, which gives the command's prompts.
    unread.sort((a, b) => (a.path < b.path ? -1 : 1));
    let hasNew = false;
    await readEach(unread, reading, async ({ file, path }, onProgress) => {
      const words = await readWords(bytesOf(file), { signal: reading.signal, onProgress });
      this.#learner.read(path, stampOf(file), words);
      hasNew = true;
    });
    await this.refresh();
    if (hasNew) await this.#keep();
  }

  /** The lines that were added to another file, or to none, are added to this one. */
  async useMemoryFile(file: MemoryFile): Promise<void> {
    let memory = file.text;
    for (const [id, rule] of this.added) {
      ({ memory } = await this.#tap.previewAccept(id, { rule, memory }));
    }
    // A learner reads memory once, when it starts.
    const before = this.#learner;
    Object.assign(this, { memoryFile: file, memory });
    this.#learner = await Learner.start(this.#tap, before.notes());
    before.dispose();
  }

  /** Plans anew and lists the suggestions: those of a model first, then the unjudged. */
  async refresh(): Promise<void> {
    this.plan = this.#learner.plan(this.promptTokens);
    const offline = this.plan.prompts > 0 && !this.#isAskingAgain;
    this.listing = await this.#learner.suggest(this.#tap, MOST_SUGGESTIONS, offline);
    this.isJudged = this.#isAskingAgain || this.#learner.judged() > 0;
    this.hasRules = (await this.#learner.rules(this.#tap)).length > 0;
  }

  /** Plans all excerpts again. It sends nothing. */
  async askAgain(): Promise<void> {
    this.#learner.askAgain();
    this.#isAskingAgain = true;
    await this.refresh();
  }

  /** Whether an empty listing is a model's verdict, rather than for lack of one. */
  get hasVerdict(): boolean {
    return this.isJudged && (this.plan.prompts === 0 || this.#isAskingAgain);
  }

  prompt(part: number): string {
    return this.#learner.prompt(part);
  }

  /** The only place where anything is sent. Resolves to how many answers could not be read. */
  async judge(model: Model, signal: AbortSignal, onPart: (part: number) => void): Promise<number> {
    let unread = 0;
    try {
      for (let part = 0; part < this.plan.prompts; part++) {
        signal.throwIfAborted();
        onPart(part);
        if (!(await this.#learner.judge(part, model, signal))) unread++;
        await this.#keep();
      }
      return unread;
    } finally {
      await this.refresh();
    }
  }

  async preview(id: string, rule: string): Promise<DiffLine[]> {
    return (await this.#tap.previewAccept(id, { rule })).diff;
  }

  /** The only place where a suggestion changes memory. */
  async accept(id: string, rule: string): Promise<void> {
    this.memory = await this.#tap.accept(id, { rule });
    this.added.set(id, rule);
  }

  dismissed(): HintRecord[] {
    return this.#tap.decisions().filter(({ status }) => status === "dismissed");
  }

  async decide(decision: "dismiss" | "undismiss", id: string): Promise<void> {
    this.#tap[decision](id);
    await this.#keep();
  }

  dispose(): void {
    this.#learner.dispose();
    this.#tap.dispose();
  }

  async #keep(): Promise<void> {
    const kept: Kept = { notes: this.#learner.notes(), dismissed: this.dismissed() };
    this.isKept = await keptLearning.putJson("learning", kept);
    if (this.isKept) keptLearning.tellOtherTabs("written");
  }
}
