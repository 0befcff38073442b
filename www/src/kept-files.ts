import { PREFIX } from "./storage.js";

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
