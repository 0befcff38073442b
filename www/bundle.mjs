import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";

/** Nothing here is for shouldertap: it needs no bundler setting. */
const options = {
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: ["index.html", "icon.svg", "src/main.ts", "styles/style.css"],
  entryNames: "[name]",
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  outdir: "dist",
};

export const writeSite = (outdir = options.outdir) =>
  esbuild.build({ ...options, outdir, minify: true });

/** Serves on loopback, and bundles again at each reload. */
export async function serveSite(port) {
  const context = await esbuild.context({ ...options, sourcemap: true, write: false });
  try {
    const server = await context.serve({ host: "127.0.0.1", port });
    return { url: `http://127.0.0.1:${server.port}/`, stop: () => context.dispose() };
  } catch (error) {
    await context.dispose();
    throw error;
  }
}
