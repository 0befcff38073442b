// A throwaway home with one project in it. Its programs get nothing of this machine's environment.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync } from "node:fs";
import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";

export class Home {
  /** With a space, which every path that `install` writes then has. */
  dir = realpathSync(mkdtempSync(join(tmpdir(), "agent home-")));
  project = join(this.dir, "project");
  env = {
    HOME: this.dir,
    PATH: [join(this.dir, "bin"), dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter),
    LANG: "C.UTF-8",
    DO_NOT_TRACK: "1",
    ...(process.env.COMPILE_CACHE && { NODE_COMPILE_CACHE: process.env.COMPILE_CACHE }),
  };

  constructor() {
    mkdirSync(this.project);
    mkdirSync(this.path("bin"));
  }

  path(name) {
    return join(this.dir, name);
  }

  read(name) {
    return readFileSync(this.path(name), "utf8");
  }

  /** `content` is text, or data to write as JSON. */
  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    const isText = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(this.path(name), isText ? content : `${JSON.stringify(content, null, 2)}\n`);
  }

  /** Puts a program on this home's PATH. */
  link(name, target) {
    symlinkSync(target, this.path(join("bin", name)));
  }

  /** Starts a program in the project. */
  spawn(command, args, env) {
    const options = { cwd: this.project, env: { ...this.env, ...env }, timeout: 5 * 60_000 };
    return spawn(command, args, options);
  }

  /** Gives `{ status, stdout, stderr }`. */
  async attempt(command, args, { input = "", env } = {}) {
    const child = this.spawn(command, args, env);
    child.stdin.on("error", () => {}).end(input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { status, stdout, stderr };
  }

  /** Gives what the program printed, or fails with it. */
  async run(command, args, options) {
    return (await this.#succeed(command, args, options)).stdout;
  }

  /** Like `run`, with all that a person would see in the terminal. */
  async show(command, args, options) {
    const { stdout, stderr } = await this.#succeed(command, args, options);
    return stdout + stderr;
  }

  async #succeed(command, args, options) {
    const { status, stdout, stderr } = await this.attempt(command, args, options);
    assert.equal(status, 0, `${command} ${args.join(" ")} failed:\n${stdout}\n${stderr}`);
    return { stdout, stderr };
  }

  /** Runs the packed package as npx would, and then clears npx's cache. */
  async npx(...args) {
    assert.ok(process.env.PACKED, "Run this with `npm run test:agents`.");
    const cache = this.path(".npm/_npx");
    cpSync(process.env.PACKED, cache, { recursive: true, verbatimSymlinks: true });
    const printed = await this.run(join(cache, "node_modules", ".bin", "shouldertap"), args);
    rmSync(cache, { recursive: true });
    return printed;
  }

  remove() {
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
  }
}
