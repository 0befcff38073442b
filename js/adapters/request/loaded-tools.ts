import type { Notices } from "./notices.js";
import { toolNames, toolsAddedBy } from "./offered-tools.js";
import { Recent } from "../shared/recent.js";

export interface Offer {
  /** For `context.tools`. */
  names: string[] | undefined;
  /** Takes the id by which a later request may follow this one without showing its history. */
  keepUnder(id: string | undefined): void;
}

/** Tools that a history has loaded stay on offer while the provider holds that history. */
export class LoadedTools {
  readonly #notices: Notices;
  readonly #byHistory = new Recent<string[]>();

  constructor(notices: Notices) {
    this.#notices = notices;
  }

  /** `held` is the id of the reply or conversation that the request follows, if any. */
  offer(tools: unknown, history: readonly unknown[], held: string | undefined): Offer {
    const listed = toolNames(tools, this.#notices);
    const added = toolNames(toolsAddedBy(history), this.#notices);
    const earlier = (held && this.#byHistory.get(held)) || [];
    const loaded = [...new Set([...earlier, ...(added ?? [])])];
    return {
      names: listed && added && [...listed, ...loaded],
      keepUnder: (id) => void (id && loaded.length > 0 && this.#byHistory.set(id, loaded)),
    };
  }
}
