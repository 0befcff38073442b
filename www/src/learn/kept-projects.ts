/** What Learn keeps in this browser. Tabs change it in turn, so that none undoes another's work. */

import type { HintRecord } from "shouldertap";
import { KeptFiles } from "../kept-files.js";

const LIST = "projects";
/** The first release kept `{ notes, dismissed }` under this name, and knew no project. */
export const FIRST_RELEASE = "learning";

export interface Project {
  /** Names its notes in storage. */
  id: string;
  /** Where its conversations ran. */
  folders: string[];
  /** The rules that the person added or dismissed. */
  decisions: HintRecord[];
  /** Changes whenever its notes are written. */
  revision: string;
}

interface NotesFile {
  notes?: unknown;
  dismissed?: HintRecord[];
}

export const newProject = (id: string, folders: string[]): Project => ({
  id,
  folders,
  decisions: [],
  revision: "",
});

export class KeptProjects {
  readonly files = new KeptFiles("learn");
  /** A project stays the same object for as long as it is in this list. */
  all: Project[] = [];
  /** Whether storage took the latest list. If not, this tab's list is the only true one. */
  isKept = true;

  constructor(readonly onDamage: () => void) {}

  /** Takes in what other tabs have stored. */
  load(): Promise<void> {
    return this.files.inTurn(() => this.#load());
  }

  /** Lets `edit` change the latest list and write notes, while other tabs wait. */
  change(edit: () => unknown): Promise<void> {
    return this.files.inTurn(async () => {
      await this.#load();
      await edit();
      this.isKept = this.all.length === 0 || (await this.files.putJson(LIST, this.all));
      if (this.all.length === 0) await this.files.forget();
      else if (this.isKept) await this.files.forgetAllBut([LIST, ...this.all.map(({ id }) => id)]);
      this.files.tellOtherTabs("written");
    });
  }

  forget(): Promise<void> {
    [this.all, this.isKept] = [[], true];
    return this.files.inTurn(() => this.files.forget());
  }

  remove(project: Project): void {
    this.all = this.all.filter((other) => other !== project);
  }

  async notesOf({ id }: Project): Promise<unknown> {
    return (await this.#read<NotesFile>(id))?.notes;
  }

  /** Only for an `edit` of `change`. Resolves to whether there was room. */
  async putNotes(project: Project, notes: unknown): Promise<boolean> {
    const isKept = await this.files.putJson(project.id, { notes });
    if (isKept) project.revision = String(Math.random());
    return isKept;
  }

  async #load(): Promise<void> {
    if (!this.isKept) return;
    const stored = (await this.#read<Project[]>(LIST)) ?? (await this.#ofFirstRelease());
    const known = new Map(this.all.map((project) => [project.id, project]));
    this.all = stored.map((project) => Object.assign(known.get(project.id) ?? {}, project));
  }

  async #ofFirstRelease(): Promise<Project[]> {
    const file = await this.#read<NotesFile>(FIRST_RELEASE);
    return file ? [{ ...newProject(FIRST_RELEASE, []), decisions: file.dismissed ?? [] }] : [];
  }

  async #read<Content>(name: string): Promise<Content | undefined> {
    const response = await this.files.get(name);
    return response?.json().catch(this.onDamage);
  }
}
