/** Our part of one file. Both functions work on text, and throw if they cannot parse it. */
export interface FileChange {
  file: string;
  /** The text with our part in it, up to date. `undefined` stands for no file. */
  add: (text: string | undefined) => string;
  /** The text without our part, or `undefined` if nothing else is left. */
  remove: (text: string) => string | undefined;
}

/** What `install`, `uninstall` and `doctor` know of a coding agent. */
export interface Host {
  /** As it is given on the command line. */
  name: string;
  title: string;
  /** The host is present if this program is on PATH, or if its folder exists. */
  program: string;
  folder: () => string;
  /** What makes the host load the package at `installedPackage()`. */
  changes: () => FileChange[];
  /** Whether the host's own installer has added us, in place of `install`. */
  hasPlugin?: () => boolean;
  /** What the person still has to do, or should know, as whole sentences. */
  whyQuiet: () => string[];
}
