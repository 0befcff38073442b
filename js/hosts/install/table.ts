import type { Host } from "./host.js";

export const HOSTS: readonly Host[] = [];
