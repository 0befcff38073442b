// What the conversations of one project share is stored once, under the project's id, so no
// conversation's snapshot has another's words in it.

import { INTERNALS, internalsOf } from "../../companion/internals.js";
import type { SharedProject } from "../../project.js";
import type { Tap, TapOptions } from "../../types.js";
import { Versions } from "./versions.js";
import type { TapRecorder } from "./tap-recorder.js";
import { valueInStore } from "./store.js";
import type { Store } from "./types.js";
import { type LocalCopy, KeyedQueue, update } from "./update.js";

/** Moves the person's new messages from `tap` into an otherwise empty copy of the project. */
export function takeHeard(tap: Tap): SharedProject | undefined {
  const { call, newProject } = internalsOf(tap);
  if (!call((core) => core.hasHeard())) return undefined;
  const project = newProject();
  call((core) => core.handOver(project.core));
  return project;
}

export class Projects {
  readonly #queue = new KeyedQueue();

  constructor(
    private readonly store: Store,
    private readonly timeout: number,
  ) {}

  /** Loads the stored project into a copy, and commits the copy's changes. */
  async sync(id: string, project: SharedProject): Promise<void> {
    const value = valueInStore(this.store, `shouldertap-project:${id}`, this.timeout, () => {});
    const outcome = await this.#queue.take(id, () => update(value, localCopyOf(project), () => {}));
    if ("error" in outcome) throw outcome.error;
  }

  /** Gives `work` the recorder's tap, whose hints and decisions are then the shared project's. */
  async withTap<Result>(
    id: string,
    options: TapOptions,
    recorder: TapRecorder,
    work: (tap: Tap) => Result,
  ) {
    const { call, newProject, inProject } = internalsOf(recorder.original);
    const project = newProject();
    const sync = () => this.sync(id, project);
    const tap = inProject({ project, sync }, options);
    const internals = internalsOf(tap);
    const ownPart = () => JSON.stringify([tap.summary(), tap.usage()]);
    const before = ownPart();
    try {
      await sync();
      call((core) => core.bringTo(project.core));
      try {
        return await work(
          Object.assign({}, recorder.tap, internals.members, { [INTERNALS]: internals }),
        );
      } finally {
        if (project.hasUnsaved) await sync();
        if (ownPart() !== before) recorder.noteMemorySide();
      }
    } finally {
      tap.dispose();
      project.dispose();
    }
  }
}

/** Each load makes the copy's changes again, so there is nothing to undo. */
function localCopyOf(project: SharedProject): LocalCopy {
  // The stamp tells this write from another worker's of the very same hint.
  const versions = new Versions(false);
  return {
    async load(stored) {
      versions.read(stored);
      project.load(stored && JSON.parse(stored));
    },
    unsaved: () => (project.hasUnsaved ? versions.next(project.prepare(), {}).text : undefined),
    saved: () => project.commit(),
    undo() {},
  };
}
