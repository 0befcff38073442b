import { copyOf } from "./arguments.js";
import type { CompanionOptions, LayerSource, Layers } from "./types.js";

/** Where a tap gets the foundation and the memory. The core never keeps either. */
export class Sources {
  readonly #foundation: LayerSource | undefined;
  #memory: LayerSource | undefined;
  readonly #hasMemoryOption: boolean;
  /** The latest overrides. They stand in for a missing option, so `accept` has a text to add to. */
  #lastFoundation: LayerSource | undefined;
  #lastMemory: LayerSource | undefined;

  constructor({ foundation, memory }: CompanionOptions) {
    this.#foundation = foundation;
    this.#memory = memory;
    this.#hasMemoryOption = memory != null;
  }

  /** The overrides of one call, over the options. */
  forCall(overrides: Layers | undefined): Layers {
    const layers = copyOf(overrides);
    return {
      ...layers,
      foundation: layers.foundation ?? this.#foundation,
      memory: layers.memory ?? this.#memory,
    };
  }

  /** The same, for a call that follows up on an earlier one. */
  forFollowUp(overrides?: Layers): Layers {
    const layers = this.forCall(overrides);
    layers.foundation ??= this.#lastFoundation;
    layers.memory ??= this.#lastMemory;
    return layers;
  }

  /** Notes overrides that the core has taken. */
  remember({ foundation, memory }: Layers): void {
    this.#lastFoundation = foundation ?? this.#lastFoundation;
    if (memory != null && memory !== this.#memory && !this.#hasMemoryOption) {
      this.#lastMemory = memory;
      this.#memory = undefined;
    }
  }

  /** Lets a memory that is a string follow an accept, so that the next one builds on it. */
  accepted(memory: string): void {
    if (typeof this.#lastMemory === "string") this.#lastMemory = memory;
    else if (!this.#lastMemory && typeof this.#memory !== "function") this.#memory = memory;
  }
}
