/**
 * secretlint's patterns for providers' tokens, run synchronously for the core. The build bundles
 * them into this file, because the package imports Node's modules and ours must run without.
 */

import { rules } from "@secretlint/secretlint-rule-preset-recommend";

/**
 * The patterns that are left out. They read files, obey comments in the text, or report more than
 * the secret, which the core finds more exactly.
 */
const OTHER_RULES = /-(gcp|filter-comments|privatekey|basicauth|database-connection-string)$/;
const OTHER_FINDINGS =
  /^(AWSSecretAccessKey|AWSAccountID|Npmrc_authToken|PackageJSON_xOauthToken)$/;

/** As much of secretlint's engine, which is asynchronous, as its rules use. */
interface Rule {
  meta: { id: string };
  create(context: object, options: object): { file(source: { content: string }): void };
}

let found: number[] = [];
let scanners: ReturnType<Rule["create"]>[] | undefined;

const context = {
  createTranslator: () => (messageId: string) => messageId,
  report({ message, range }: { message: string; range: [number, number] }) {
    if (!OTHER_FINDINGS.test(message)) found.push(...range);
  },
};

export const secretRules = {
  /** The start and the end of each token in `content`, in turn. */
  find(content: string): Uint32Array {
    scanners ??= (rules as Rule[])
      .filter(({ meta }) => !OTHER_RULES.test(meta.id))
      .map((rule) => rule.create(context, { enableIDScanRule: true }));
    found = [];
    for (const scanner of scanners) scanner.file({ content });
    return Uint32Array.from(found);
  },
};
