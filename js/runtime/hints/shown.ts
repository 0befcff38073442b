// The hint that was shown last in a repository, which `save`, `never` and `later` act on.
import type { AgentName } from "../../agents/agent.js";
import { projectState } from "../projects.js";

export interface Shown {
  id: string;
  /** The words that the person read. */
  rule: string;
  host: AgentName;
  workTree: string;
  scope: "project" | "personal";
  /** The files that the hint named. */
  files: string[];
  time: number;
}

export const shownFile = (main: string) => projectState(main, "shown.json");
