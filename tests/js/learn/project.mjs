// A project with made-up transcripts, a throwaway home, and a scripted model for --llm-command.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import which from "which";
import { folderWith } from "../memory/folders.mjs";

const bin = fileURLToPath(new URL("cli/main.js", import.meta.resolve("shouldertap")));
const scriptedModel = fileURLToPath(new URL("scripted-model.mjs", import.meta.url));

/** A short run ends before V8 has optimised the wasm module, which takes a third of its processor time. */
const NO_OPTIMISING = ["--no-wasm-tier-up", "--no-wasm-dynamic-tiering"];

export const PNPM = ["Use pnpm here, not npm.", "No, use pnpm, not npm."];

/** `files` are named from the folder above the project, which is `app`. */
export function project(context, files = {}) {
  const folder = folderWith(context, files);
  const { path, write, read } = folder;
  ["app", "home", "chats"].forEach((name) => mkdirSync(path(name), { recursive: true }));

  /** Writes a Claude Code transcript. A message is the person's text, or fields of a record. */
  function conversation(name, messages, file = `chats/${name}.jsonl`) {
    const records = messages.map((message, place) => ({
      type: "user",
      cwd: path("app"),
      sessionId: name,
      uuid: `${name}-${place}`,
      timestamp: "2026-03-04T12:00:00Z",
      ...(typeof message === "string" ? { message: { role: "user", content: message } } : message),
    }));
    write(file, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  }

  /** A conversation in the folder `cwd`, where Claude Code keeps it. */
  function ranIn(cwd, name, messages, fields = {}) {
    mkdirSync(path(cwd), { recursive: true });
    const records = messages.map((content) => ({
      cwd: path(cwd),
      message: { role: "user", content },
      ...fields,
    }));
    const folder = `home/.claude/projects/${path(cwd).replace(/[^a-z0-9]/gi, "-")}`;
    conversation(name, records, `${folder}/${name}.jsonl`);
  }

  /** Runs git in the folder `cwd`, and lets the command find it. */
  function git(cwd, args, env = {}) {
    mkdirSync(path(cwd), { recursive: true });
    mkdirSync(path("bin"), { recursive: true });
    if (!existsSync(path("bin/git"))) symlinkSync(which.sync("git"), path("bin/git"));
    const person = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    return execFileSync(path("bin/git"), [...person, ...args.split(" ")], {
      cwd: path(cwd),
      env: { HOME: path("home"), PATH: process.env.PATH, ...env },
      stdio: "pipe",
    });
  }

  function start(args, { input = "", env, cwd = "app" } = {}) {
    const child = spawn(process.execPath, [...NO_OPTIMISING, bin, ...args], {
      cwd: path(cwd),
      env: { HOME: path("home"), PATH: path("bin"), TZ: "UTC", ...env },
    });
    // With `null`, a question stays open.
    if (input !== null) child.stdin.end(input);
    const ended = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
    return {
      child,
      ended: ended.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })),
    };
  }
  const run = (args, options) => start(args, options).ended;

  async function learn(args = [], options) {
    return found(["../chats", ...args], options);
  }

  /** As `learn`, but the command finds the transcripts unless `args` name some. */
  async function found(args = [], options) {
    const { status, stdout, stderr } = await run(["learn", "--json", ...args], options);
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout);
  }

  /** The flags for a scripted model; see scripted-model.mjs for `script`. */
  function model(script) {
    write("script.json", JSON.stringify(script));
    return ["--llm-command", `"${process.execPath}" "${scriptedModel}" "${folder.root}"`];
  }
  const prompts = () =>
    existsSync(path("prompts.jsonl"))
      ? read("prompts.jsonl").trim().split("\n").map(JSON.parse)
      : [];

  return { ...folder, conversation, ranIn, git, start, run, learn, found, model, prompts };
}
