import { secretRules } from "./secret-rules.js";
import base64 from "./wasm/bytes.js";
import { initSync, useSecretRules } from "./wasm/shouldertap.js";

let isLoaded = false;

/**
 * Starts the module from bytes inside the script, so no bundler can lose a `.wasm` file.
 *
 * `pkg/cjs` shares this module where the runtime can require an ES module, and otherwise starts a
 * copy. `pkg/workerd` imports a `.wasm` file instead, because Workers cannot compile from bytes.
 */
export function load(): void {
  if (isLoaded) return;
  const binary = atob(base64);
  const module = new Uint8Array(binary.length);
  // `Uint8Array.from` with a callback takes several times as long as the compilation.
  for (let index = 0; index < binary.length; index++) module[index] = binary.charCodeAt(index);
  initSync({ module });
  useSecretRules(secretRules);
  isLoaded = true;
}
