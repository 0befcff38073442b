// What the conversations of one project share is stored once, under the project's id. A tap that
// lasts for one job holds it, so no conversation's snapshot has another's words in it.

import { SHARED, type SharedOption, sharingOf } from "../../companion/sharing.js";
import { createTap } from "../../index.js";
import type { Tap, TapOptions } from "../../types.js";
import { Lineage } from "./lineage.js";
import type { Loan } from "./loan.js";
import { storeSlot } from "./store.js";
import type { Store } from "./types.js";
import { type Replica, Turns, update } from "./update.js";

export class Projects {
  readonly #turns = new Turns();

  constructor(
    private readonly store: Store,
    private readonly timeout: number,
  ) {}

  /** Stores what a conversation's tap `heard`. Tells whether the model should now be asked. */
  hear(id: string, options: TapOptions, heard: unknown): Promise<boolean> {
    return this.#withTap(id, options, async (tap) => {
      const { call } = sharingOf(tap);
      call((core) => core.hear(heard));
      await this.#sync(id, tap);
      return call((core) => core.isReviewDue());
    });
  }

  /** Gives `work` the loan's tap, with a memory side that knows the project. */
  lend<Result>(id: string, options: TapOptions, loan: Loan, work: (tap: Tap) => Result) {
    return this.#withTap(id, { ...options, snapshot: loan.snapshot() }, async (tap) => {
      const { call, members } = sharingOf(tap);
      const ownPart = () => JSON.stringify([tap.summary(), tap.usage()]);
      const before = ownPart();
      await this.#sync(id, tap);
      try {
        return await work({ ...loan.tap, ...members() });
      } finally {
        if (call((core) => core.hasUnshared())) await this.#sync(id, tap);
        if (ownPart() !== before) loan.adoptConversation(tap.snapshot());
      }
    });
  }

  async #withTap<Result>(id: string, options: TapOptions, job: (tap: Tap) => Promise<Result>) {
    const shared: SharedOption = { [SHARED]: { sync: () => this.#sync(id, tap) } };
    const tap = createTap({ ...options, ...shared });
    return job(tap).finally(tap.dispose);
  }

  async #sync(id: string, tap: Tap): Promise<void> {
    const slot = storeSlot(this.store, `shouldertap-project:${id}`, this.timeout, () => {});
    const outcome = await this.#turns.take(id, () => update(slot, replicaOf(tap), () => {}));
    if ("error" in outcome) throw outcome.error;
  }
}

/** The core makes its own changes again on each value that it loads, so there is nothing to undo. */
function replicaOf(tap: Tap): Replica {
  const { call } = sharingOf(tap);
  // Its stamp tells this write from another worker's of the very same hint.
  const lineage = new Lineage(false);
  return {
    async load(stored) {
      lineage.read(stored);
      call((core) => core.followProject(stored && JSON.parse(stored)));
    },
    unsaved: () =>
      call((core) =>
        core.hasUnshared() ? lineage.next(core.projectSnapshot(undefined), {}).text : undefined,
      ),
    saved: () => call((core) => core.projectStored()),
    undo() {},
  };
}
