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

export function onStoredElsewhere(name: string, listener: () => void): void {
  addEventListener("storage", (event) => event.key === PREFIX + name && listener());
}
