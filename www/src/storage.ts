/** What the page keeps in this browser. */

const PREFIX = "shouldertap.1.";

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

/** A transcript is too large for `localStorage`. Cache storage takes a file, and sends nothing. */
export async function keepFile(file: File | undefined): Promise<void> {
  await caches.delete(PREFIX);
  if (!file) return;
  const headers = { "file-name": encodeURIComponent(file.name) };
  await (await caches.open(PREFIX)).put("transcript", new Response(file, { headers }));
}

export async function keptFile(): Promise<File | undefined> {
  const response = await caches.match("transcript", { cacheName: PREFIX });
  const name = decodeURIComponent(response?.headers.get("file-name") ?? "");
  return response && new File([await response.blob()], name);
}
