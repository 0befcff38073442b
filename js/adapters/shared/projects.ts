// What the conversations of one project share is stored once, under the project's id, so no
// conversation's snapshot has another's words in it.

import { INTERNALS, internalsOf } from "../../companion/internals.js";
import type { SharedProject } from "../../project.js";
import type { Tap, TapOptions } from "../../types.js";
import { Lineage } from "./lineage.js";
import type { Loan } from "./loan.js";
import { storeSlot } from "./store.js";
import type { Store } from "./types.js";
import { type Replica, Turns, update } from "./update.js";

/** A copy of the project that holds nothing yet but what `tap` has heard from the person. */
export function takeHeard(tap: Tap): SharedProject | undefined {
  const { call, newProject } = internalsOf(tap);
  if (!call((core) => core.hasHeard())) return undefined;
  const project = newProject();
  call((core) => core.handOver(project.core));
  return project;
}

export class Projects {
  readonly #turns = new Turns();

  constructor(
    private readonly store: Store,
    private readonly timeout: number,
  ) {}

  /** Loads the stored project into a copy, and commits the copy's changes. */
  async sync(id: string, project: SharedProject): Promise<void> {
    const slot = storeSlot(this.store, `shouldertap-project:${id}`, this.timeout, () => {});
    const outcome = await this.#turns.take(id, () => update(slot, replicaOf(project), () => {}));
    if ("error" in outcome) throw outcome.error;
  }

  /** Gives `work` the loan's tap, with a memory side that works on the project. */
  async lend<Result>(id: string, options: TapOptions, loan: Loan, work: (tap: Tap) => Result) {
    const { call, newProject, inProject } = internalsOf(loan.original);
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
          Object.assign({}, loan.tap, internals.members, { [INTERNALS]: internals }),
        );
      } finally {
        if (project.hasUnsaved) await sync();
        if (ownPart() !== before) loan.noteMemorySide();
      }
    } finally {
      tap.dispose();
      project.dispose();
    }
  }
}

/** Each load makes the copy's changes again, so there is nothing to undo. */
function replicaOf(project: SharedProject): Replica {
  // Its stamp tells this write from another worker's of the very same hint.
  const lineage = new Lineage(false);
  return {
    async load(stored) {
      lineage.read(stored);
      project.load(stored && JSON.parse(stored));
    },
    unsaved: () => (project.hasUnsaved ? lineage.next(project.prepare(), {}).text : undefined),
    saved: () => project.commit(),
    undo() {},
  };
}
