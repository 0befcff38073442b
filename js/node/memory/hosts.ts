/** The agents, each with the memory files that it loads for one project. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import type { Agent, AgentName as HostName, MemoryFiles } from "../../agents/agent.js";
import { AGENTS } from "../../agents/table.js";

export type { HostName };

export type MemoryLoader = Pick<Agent, "name" | "title" | "program"> &
  MemoryFiles & { home: string };

export const HOST_NAMES = AGENTS.map(({ name }) => name);

/** A file that is one person's own, although it lies in the project. */
export const isLocal = (path: string) => path.endsWith(".local.md");

export const hostsIn = (root: string): MemoryLoader[] =>
  AGENTS.map(({ name, title, program, home, memory }) => ({
    name,
    title,
    program,
    home: home(),
    ...memory(root),
  }));

export const isOnMachine = ({ home, program }: MemoryLoader) =>
  existsSync(home) || which.sync(program, { nothrow: true }) !== null;

export const hasSigns = ({ signs }: MemoryLoader, root: string) =>
  signs.some((sign) => existsSync(join(root, sign)));

export const titlesOf = (hosts: MemoryLoader[]) =>
  new Intl.ListFormat("en").format(hosts.map(({ title }) => title));
