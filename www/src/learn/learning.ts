/** `shouldertap learn` for one project in a browser: the same steps, with no DOM in them. */

import { createTap, type DiffLine, type HintRecord, type Tap } from "shouldertap";
import { Learner, type Listing, type Model, type Plan, PROMPT_TOKENS } from "shouldertap/learn";
import type { Suggestion, TranscriptWords } from "shouldertap/learn";
import { isFromFolder, type Picked } from "../files/picked.js";
import type { KeptProjects, Project } from "./kept-projects.js";
import { type MemoryFile, withLines } from "./memory-file.js";

/** As many as a tap keeps pending. */
const MOST_SUGGESTIONS = 100;

const stampOf = ({ size, lastModified }: File) => `${size} ${lastModified}`;

/** Each tab gives a rule an id of its own, but the same content. */
const isSameRule = (one: HintRecord) => (other: HintRecord) => one.content === other.content;

export class Learning {
  /** Not kept: a download made from an old copy would undo what was written to the file since. */
  memoryFile: MemoryFile | undefined;
  /** That file's text, with the added lines. */
  memory = "";
  /** The lines that the person is wording, by the suggestion's rule. */
  readonly drafts = new Map<string, { suggestion: Suggestion; text: string }>();
  promptTokens = PROMPT_TOKENS;
  /** What no model has judged yet. */
  plan!: Plan;
  listing!: Listing;
  /** Whether a model has answered about any excerpt, and whether any rule came of it. */
  isJudged = false;
  hasRules = false;
  #tap!: Tap;
  #learner!: Learner;
  /** The revision of the stored notes that the learner has taken in. */
  #revision: string;
  #areNotesKept = true;
  #isAskingAgain = false;

  static async open(project: Project, kept: KeptProjects): Promise<Learning> {
    const learning = new Learning(project, kept);
    await learning.#start(await kept.notesOf(project)).catch(() => {
      kept.onDamage();
      return learning.#start(undefined);
    });
    return learning;
  }

  private constructor(
    readonly project: Project,
    private readonly kept: KeptProjects,
  ) {
    this.#revision = project.revision;
  }

  /** Whether a reload would find everything but the memory file. */
  get isKept(): boolean {
    return this.#areNotesKept && this.kept.isKept;
  }

  /** Follows the stored project, after another tab's change or an undo. */
  async catchUp(): Promise<void> {
    const [mine, stored] = [this.#tap.decisions(), this.project.decisions].map((decisions) =>
      String(decisions.map(({ id, status }) => id + status).sort()),
    );
    if ((await this.#absorbStored()) || mine !== stored) await this.#restart();
  }

  hasRead({ path, file }: Picked): boolean {
    return this.#learner.hasRead(path, stampOf(file));
  }

  read(picked: Picked, words: TranscriptWords): void {
    const { path, file } = picked;
    const { conversation = "" } = words;
    // A learner takes one name for one conversation, but Copilot names all its transcripts alike.
    const isDistinct = isFromFolder(picked) || path.includes(conversation);
    this.#learner.read(isDistinct ? path : `${conversation}/${path}`, stampOf(file), words);
  }

  async endReading(): Promise<void> {
    await this.refresh();
    await this.kept.change(() => this.#putNotes());
  }

  /** Takes over all that `other` has, which then is no project any more. */
  async absorb(other: Learning): Promise<void> {
    await this.kept.change(async () => {
      await other.#absorbStored();
      this.#learner.absorb(other.#learner.notes());
      await this.#putNotes();
      // Without room for the joined notes, the stored answers of `other` would be lost.
      if (!this.#areNotesKept && this.kept.isKept) return;
      const { folders, decisions } = this.project;
      folders.push(...other.project.folders);
      decisions.push(...other.project.decisions.filter((it) => !decisions.some(isSameRule(it))));
      this.kept.remove(other.project);
    });
    this.memoryFile ??= other.memoryFile;
    await this.#restart();
  }

  /** Whether `file` can become the memory file without taking another's place or lines. */
  isFreeFor(file: MemoryFile): boolean {
    return this.memoryFile ? this.memoryFile.text === file.text : this.added().length === 0;
  }

  /** The added lines go into this file, but for those that the person has put there by now. */
  async useMemoryFile(file: MemoryFile): Promise<void> {
    const { held } = await withLines(file.text, this.added());
    if (held.length > 0) await this.#decide(held, []);
    this.memoryFile = file;
    await this.#restart();
  }

  /** Plans anew and lists the suggestions: those of a model first, then the unjudged. */
  async refresh(): Promise<void> {
    this.plan = this.#learner.plan(this.promptTokens);
    const offline = this.plan.prompts > 0 && !this.#isAskingAgain;
    this.listing = await this.#learner.suggest(this.#tap, MOST_SUGGESTIONS, offline);
    this.isJudged = this.#isAskingAgain || this.#learner.judged() > 0;
    this.hasRules = (await this.#learner.rules(this.#tap)).length > 0;
  }

  /** The undecided part of the listing, after any that left it while the person was wording it. */
  suggestions(): Suggestion[] {
    const { suggestions } = this.listing;
    const pending = new Set(this.#tap.pendingHints().map(({ id }) => id));
    const unlisted = [...this.drafts.values()]
      .map(({ suggestion }) => suggestion)
      .filter(({ rule }) => !suggestions.some((it) => it.rule === rule));
    return [...unlisted, ...suggestions].filter(({ id }) => pending.has(id));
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
        await this.kept.change(() => this.#putNotes());
        // Another tab has forgotten the project.
        if (!this.kept.all.includes(this.project)) break;
      }
      return unread;
    } finally {
      await this.refresh();
    }
  }

  async preview(id: string, rule: string): Promise<DiffLine[]> {
    return (await this.#tap.previewAccept(id, { rule })).diff;
  }

  added(): HintRecord[] {
    return this.project.decisions.filter(({ status }) => status === "accepted");
  }

  dismissed(): HintRecord[] {
    return this.#tap.decisions().filter(({ status }) => status === "dismissed");
  }

  async accept(id: string, rule: string): Promise<void> {
    await this.#tap.accept(id, { rule });
    await this.#decide([], this.#decisionOn(id));
  }

  /** A tap cannot take back a yes, so the rule is suggested again only after `catchUp`. */
  async takeBack(added: HintRecord): Promise<void> {
    await this.#decide([added], []);
  }

  async dismiss(id: string): Promise<void> {
    this.#tap.dismiss(id);
    await this.#decide([], this.#decisionOn(id));
  }

  async undismiss(id: string): Promise<void> {
    const dismissed = this.#decisionOn(id);
    this.#tap.undismiss(id);
    await this.#decide(dismissed, []);
  }

  dispose(): void {
    this.#learner.dispose();
    this.#tap.dispose();
  }

  async #start(notes: unknown): Promise<void> {
    await this.#addLines();
    this.#tap = createTap({ memory: () => this.memory, decisions: this.project.decisions });
    this.#learner = await Learner.start(this.#tap, notes);
    await this.refresh();
  }

  /** A tap reads the decisions once, and a learner the memory, when it starts. */
  async #restart(): Promise<void> {
    const [tap, learner] = [this.#tap, this.#learner];
    await this.#start(learner.notes());
    learner.dispose();
    tap.dispose();
  }

  async #addLines(): Promise<void> {
    this.memory = (await withLines(this.memoryFile?.text ?? "", this.added())).memory;
  }

  #decisionOn(id: string): HintRecord[] {
    return this.#tap.decisions().filter((decision) => decision.id === id);
  }

  /** Stores only the difference, so that the decisions of other tabs stay. */
  async #decide(undone: HintRecord[], made: HintRecord[]): Promise<void> {
    const stays = (decision: HintRecord) => ![...undone, ...made].some(isSameRule(decision));
    const { project } = this;
    await this.kept.change(
      () => (project.decisions = [...project.decisions.filter(stays), ...made]),
    );
    await this.#addLines();
  }

  /** Resolves to whether another tab had stored notes since. */
  async #absorbStored(): Promise<boolean> {
    if (this.#revision === this.project.revision) return false;
    this.#revision = this.project.revision;
    const notes = await this.kept.notesOf(this.project);
    if (notes) this.#learner.absorb(notes);
    return true;
  }

  async #putNotes(): Promise<void> {
    if (!this.kept.all.includes(this.project)) return;
    await this.#absorbStored();
    this.#areNotesKept = await this.kept.putNotes(this.project, this.#learner.notes());
    this.#revision = this.project.revision;
  }
}
