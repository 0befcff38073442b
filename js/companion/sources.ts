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

  /** The `layers` of one call, with the options in place of those that it leaves out. */
  forCall(layers: Layers): Layers {
    return {
      ...layers,
      foundation: layers.foundation ?? this.#foundation,
      memory: layers.memory ?? this.#memory,
    };
  }

  /** Like `forCall`, but where there is no option either, the latest override is used. */
  forFollowUp(overrides: Layers = {}): Layers {
    const layers = this.forCall(overrides);
    layers.foundation ??= this.#lastFoundation;
    layers.memory ??= this.#lastMemory;
    return layers;
  }

  /** Takes only what the caller passed: a text filled in earlier may predate an `accept`. */
  remember({ foundation, memory }: Layers): void {
    this.#lastFoundation = foundation ?? this.#lastFoundation;
    if (memory != null && memory !== this.#memory && !this.#hasMemoryOption) {
      this.#lastMemory = memory;
      this.#memory = undefined;
    }
  }

  /** Updates a memory that is a string after an `accept`, so that the next one adds to it. */
  accepted(memory: string): void {
    if (typeof this.#lastMemory === "string") this.#lastMemory = memory;
    else if (!this.#lastMemory && typeof this.#memory !== "function") this.#memory = memory;
  }
}
