/** Not public. A registered symbol, as `shouldertap/node` may be bundled apart from the tap. */
export const PROJECT_FILES = Symbol.for("shouldertap.projectFiles");

/** What a tap does with the parsed JSON of a project's files. Each throws on a damaged one. */
export interface ProjectFiles {
  /** Takes `decisions.json` as the last word. */
  followDecisions: (file: unknown) => void;
  /** Changes nothing. */
  checkDecisions: (file: unknown) => void;
}

export interface WithProjectFiles {
  [PROJECT_FILES]: ProjectFiles;
}
