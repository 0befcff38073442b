/** Keeps each project's conversations, answers, decisions and memory file apart. */

import { readWords } from "shouldertap/learn";
import type { Picked } from "../files/picked.js";
import { bytesOf, readEach, type Reading } from "../files/reading.js";
import { FIRST_RELEASE, type KeptProjects, newProject, type Project } from "./kept-projects.js";
import { Learning } from "./learning.js";
import { workingFolder } from "./working-folder.js";

/** Its methods must not overlap, so the view queues them. */
export class Projects {
  /** Before any transcript is read, its project has no id, and it can only hold a memory file. */
  shown: Learning | undefined;
  readonly #opened = new Map<Project, Learning>();
  readonly #none = newProject("", []);

  constructor(private readonly kept: KeptProjects) {}

  /** Shows a project as the tabs have left it. One that is gone gives way to the first. */
  async show(id = this.shown?.project.id || this.kept.files.chosen): Promise<Learning> {
    await this.kept.load();
    const { all } = this.kept;
    const project = all.find((it) => it.id === id) ?? all[0] ?? this.#none;
    const learning = await this.#open(project);
    await learning.catchUp();
    this.shown = learning;
    for (const [other, gone] of this.#opened) {
      if (other === project || all.includes(other)) continue;
      this.#opened.delete(other);
      gone.dispose();
    }
    return learning;
  }

  /** As `show`, but a reload shows that project too. */
  async choose(id: string): Promise<Learning> {
    this.kept.files.chosen = id;
    return this.show(id);
  }

  /** Gives each transcript to its project, and shows one of them. Resolves to how many they are. */
  async read(files: Picked[], reading: Reading): Promise<number> {
    const before = await this.show();
    const folders = new Map<Picked, string>();
    for (const picked of files) {
      if (!reading.signal.aborted) folders.set(picked, await workingFolder(picked));
    }
    await this.#recogniseFirstRelease(folders);

    const counts = new Map<Learning, number>();
    const changed = new Set<Learning>();
    // The command's order, which gives the command's prompts.
    const sorted = files.toSorted((a, b) => (a.path < b.path ? -1 : 1));
    await readEach(sorted, reading, async (picked, onProgress) => {
      const folder = folders.get(picked) ?? "";
      const project = this.#projectOf(folder);
      let learning = project && (await this.#open(project));
      if (!learning?.hasRead(picked)) {
        const words = await readWords(bytesOf(picked.file), { signal: reading.signal, onProgress });
        learning ??= await this.#open(await this.#add(folder));
        learning.read(picked, words);
        changed.add(learning);
      }
      counts.set(learning, (counts.get(learning) ?? 0) + 1);
    });
    for (const learning of changed) await learning.endReading();

    const [[largest] = []] = [...counts].sort(([, a], [, b]) => b - a);
    if (largest && !counts.has(before)) await this.choose(largest.project.id);
    return counts.size;
  }

  /** Makes the project with this id a part of the one that is shown, as a worktree is. */
  async join(id: string): Promise<void> {
    const learning = await this.show();
    const other = this.kept.all.find((it) => it.id === id);
    if (other) await learning.absorb(await this.#open(other));
    await this.show();
  }

  async forget(project: Project): Promise<void> {
    await this.kept.change(() => this.kept.remove(project));
    await this.show();
  }

  async forgetAll(): Promise<void> {
    for (const learning of this.#opened.values()) learning.dispose();
    this.#opened.clear();
    this.shown = undefined;
    await this.kept.forget();
  }

  #projectOf(folder: string): Project | undefined {
    return this.kept.all.find(({ folders }) => folders.includes(folder));
  }

  async #add(folder: string): Promise<Project> {
    const project = newProject(`notes${Math.random()}`, [folder]);
    await this.kept.change(() => this.#projectOf(folder) ?? this.kept.all.push(project));
    return this.#projectOf(folder) ?? project;
  }

  async #open(project: Project): Promise<Learning> {
    const learning = this.#opened.get(project) ?? (await Learning.open(project, this.kept));
    this.#opened.set(project, learning);
    return learning;
  }

  /** Gives the first release's notes the folders that they have read, so nothing is paid twice. */
  async #recogniseFirstRelease(folders: Map<Picked, string>): Promise<void> {
    const project = this.kept.all.find(({ id }) => id === FIRST_RELEASE);
    if (!project) return;
    const learning = await this.#open(project);
    for (const [picked, folder] of folders) {
      if (this.#projectOf(folder) || !learning.hasRead(picked)) continue;
      await this.kept.change(() => project.folders.push(folder));
    }
  }
}
