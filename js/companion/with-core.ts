import type { Core } from "../wasm/shouldertap.js";
import type { Layers } from "./types.js";

/** Not public. A registered symbol, like `PROJECT_FILES`. */
export const CORE = Symbol.for("shouldertap.core");

/** What `js/learn` needs of a tap. */
export interface WithCore {
  [CORE]: {
    call<Result>(work: (core: Core) => Result): Result;
    /** The texts of the foundation and the memory, as they are now. */
    layers(): Promise<Layers>;
  };
}
