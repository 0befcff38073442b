import { load } from "./load.js";
import * as wasm from "./wasm/shouldertap.js";

/** `text` with `[secret]` for each likely secret and each word that looks random. */
export function maskSecrets(text: string): string {
  load();
  return wasm.maskSecrets(text);
}
