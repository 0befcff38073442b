/** What the page keeps in this browser. */

export const PREFIX = "shouldertap.1.";

export const readStored = (name: string) => {
  try {
    return localStorage.getItem(PREFIX + name);
  } catch {
    // Storage is turned off. The person hears of it at the first write.
    return null;
  }
};

/** Throws when storage is full or turned off. */
export const writeStored = (name: string, value: string) =>
  localStorage.setItem(PREFIX + name, value);

/** Calls `listener` when another tab may have written a key that starts with `name`. */
export function onStoredElsewhere(name: string, listener: () => void): void {
  addEventListener("storage", (event) => event.key?.startsWith(PREFIX + name) && listener());
  // A page that Back has brought out of the browser's cache has heard nothing meanwhile.
  addEventListener("pageshow", (event) => event.persisted && listener());
}
