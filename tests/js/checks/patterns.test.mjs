// Which actions a check matches, as `audit`, the hooks and the library all see them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createTap } from "shouldertap";

const { Audit } = await import(new URL("checks/core.js", import.meta.resolve("shouldertap")));

const bash = (command, more) => ({ name: "Bash", input: { command }, ...more });
const edit = (file_path, new_string = "x", old_string = "") => ({
  name: "Edit",
  input: { file_path, old_string, new_string },
});

function reportOn(check, calls, roots = ["/app"]) {
  const audit = new Audit([{ rule: "A rule.", ...check }]);
  const events = calls.map((it) => ({ type: "result", cwd: roots[0], ...it }));
  audit.add("one", roots, events);
  const [report] = audit.report([null]);
  audit.free();
  return report;
}

/** Each of `broken` is a break of `check`, and none of `kept` is, to the audit and to a tap alike. */
function assertSorted(check, broken, kept) {
  for (const given of [...broken, ...kept]) {
    const call = typeof given === "string" ? bash(given) : given;
    const tap = createTap({ checks: [{ rule: "A rule.", ...check }], checkRoot: "/app" });
    const found = [reportOn(check, [call]).breaks > 0, tap.checkToolCall(call) !== null];
    assert.deepEqual(found, Array(2).fill(broken.includes(given)), JSON.stringify(given));
    tap.dispose();
  }
}

test("a command is found wherever the shell would run it, and never in text", () => {
  assertSorted(
    { when: { run: "git commit" } },
    [
      "git commit -m 'Fix'",
      "cd web && GIT_EDITOR=true /usr/bin/git -C .. -c a=b commit | tail",
      "sudo -u me env A=1 timeout 30 rtk git commit",
      'bash -lc "git add . ; git commit"',
      'echo "$(git commit -q)"',
      "if true; then for a in 1; do (git commit); done; fi",
      `git commit -m "$(cat <<'END'\nIt's done (mostly\nEND\n)"`,
      { name: "shell", input: JSON.stringify({ command: ["bash", "-lc", "git commit"] }) },
      { name: "exec_command", input: { cmd: "git commit" } },
      { name: "PowerShell", input: { command: "& C:\\bin\\git.exe commit -m 'a'" } },
    ],
    [
      "echo 'git commit' # git commit",
      "cat <<END\ngit commit\nEND",
      "git log --grep commit",
      "git commit-tree abc",
      "command -v git commit",
      "save() { git commit; }",
      "git commit -m 'cut off",
    ],
  );
});

test("options count anywhere, in any spelling", () => {
  const drafts = { when: { run: "gh pr create" }, unless: { run: "gh pr create --draft" } };
  assertSorted(
    drafts,
    ["gh pr create", 'gh pr create --body "--draft is for later"'],
    ["gh -R a/b pr create -t x --draft", "gh pr create --draft=true", "gh pr view"],
  );
  assertSorted({ when: { run: "rm -rf" } }, ["rm -fr a", "rm a -r -f"], ["rm -r a"]);
  assertSorted(
    { when: { run: "gh pr create --base main" } },
    ["gh pr create -t x --base main", "gh pr create --base=main"],
    ["gh pr create --base develop -t main"],
  );
  assertSorted({ when: { run: "npm run test*" } }, ["npm run -s test:ci"], ["npm run lint"]);
  assertSorted({ when: { run: "sudo" } }, ["sudo ls"], ["ls"]);
});

test("an edit is any write to a file inside the work tree", () => {
  const patch = "*** Begin Patch\n*** Update File: src/a.ts\n@@\n+b\n*** End Patch";
  assertSorted(
    { when: { edit: "src/**/*.ts" } },
    [
      edit("/app/src/a.ts"),
      edit("./src/cart/請求.ts"),
      edit("/app/.claude/worktrees/fix/src/a.ts"),
      { name: "apply_patch", input: patch },
      { name: "apply_patch", input: { command: patch } },
      { name: "edit", input: { path: "src/a.ts", edits: [{ oldText: "a", newText: "b" }] } },
      "cd src && echo a >> a.ts",
      "ls | tee -a src/a.ts",
      "sed -i '' -e s/a/b/ src/a.ts",
    ],
    [
      edit("/application/src/a.ts"),
      edit("../other/src/a.ts"),
      "sed s/a/b/ src/a.ts",
      'cd "$ELSEWHERE" && echo a > src/a.ts',
      "(cd src); echo a > a.ts",
    ],
  );
  const windows = [edit("c:\\Code\\app\\src\\a.ts"), bash("echo a > /c/code/app/src/b.ts")];
  assert.equal(reportOn({ when: { edit: "src/*.ts" } }, windows, ["C:\\code\\app"]).breaks, 2);
});

test("text counts only where an edit adds it", () => {
  const check = { when: { edit: "**", text: "(?i)\\bas any\\b" } };
  assertSorted(
    check,
    [
      edit("a.ts", "b AS any"),
      edit("a.ts", "a as any\nb as any", "a as any"),
      "cat > a.ts <<E\nb as any\nE",
    ],
    [edit("a.ts", "b as any", "a as any"), edit("a.ts", "b", "a as any")],
  );
  const [{ action }] = reportOn(check, [edit("a.ts", "secret\n  b as any\nsecret")]).alarms;
  assert.equal(action, "a.ts: b as any");
});

test("another tool is matched by name and input", () => {
  const query = (sql) => ({ name: "mcp__db__query", input: { sql } });
  assertSorted(
    { when: { tool: "mcp__db__*", text: "DROP" } },
    [query("DROP t")],
    [query("SELECT 1"), "DROP"],
  );
});

test("the branch follows a switch in the same call, and an unknown one gives no alarm", () => {
  const on = (branch, command) => bash(command, { branch });
  assertSorted(
    { when: { run: "git commit", branch: "main" } },
    [
      on("main", "git commit"),
      on("fix", "git switch main && git commit"),
      on("main", "git checkout -- a && git commit"),
    ],
    [
      on("main", "git checkout -b fix main && git commit"),
      on("main", "cd /other && git commit"),
      "git commit",
    ],
  );
  assertSorted(
    { when: { run: "git push" }, unless: { run: "git push", branch: "fix/*" } },
    [on("main", "git push")],
    ["git push"],
  );
});

test("a needed command has to follow the last edit", () => {
  const check = {
    when: { run: "git commit" },
    after: { edit: "**/*.go" },
    needs: [{ run: ["make fmt", "gofmt"] }, { run: "make lint" }],
  };
  const counts = (...calls) => {
    const { occasions, breaks } = reportOn(
      check,
      calls.map((it) => (it.name ? it : bash(it))),
    );
    return [occasions, breaks];
  };
  const [go, both] = [edit("a.go"), "gofmt -w . && make lint"];
  assert.deepEqual(counts("git commit"), [0, 0]);
  assert.deepEqual(counts(go, `${both} && git commit`, "git commit"), [1, 0]);
  assert.deepEqual(counts(go, both, go, "git commit"), [1, 1]);
  assert.deepEqual(
    counts(go, bash(both, { failed: true }), { ...go, failed: true }, "git commit"),
    [1, 0],
  );
  assert.deepEqual(counts(go, bash(both, { refused: true }), "git commit"), [1, 1]);
  assert.deepEqual(counts(go, bash("git commit", { refused: true })), [0, 0]);
  assert.deepEqual(counts(go, "echo 'cut off", "git commit"), [1, 0]);
  assert.deepEqual(reportOn(check, [go, bash("gofmt"), bash("git commit")]).alarms[0].missing, [
    "`make lint`",
  ]);
});

test("any other need may have come at any time since the last occasion", () => {
  const check = {
    when: { run: "git commit" },
    after: { edit: "src/**" },
    needs: { edit: "NEWS.md" },
  };
  const round = [edit("src/a"), bash("git commit")];
  const { occasions, breaks } = reportOn(check, [edit("NEWS.md"), ...round, ...round]);
  assert.deepEqual([occasions, breaks], [2, 1]);
});

test("what a fork repeats counts once, on its side of the date", () => {
  const audit = new Audit([{ rule: "A rule.", when: { run: "npm" } }]);
  const ran = (day) => ({
    type: "result",
    ...bash("npm i"),
    id: `call_${day}`,
    time: `2026-01-0${day}T00:00:00.000Z`,
  });
  audit.add("one", [], [ran(1), ran(2)]);
  audit.add("fork", [], [ran(1), ran(2), ran(3)]);
  const [{ before, breaks }] = audit.report(["2026-01-02"]);
  assert.deepEqual([before.breaks, breaks, audit.usual().commands], [1, 2, [["npm i", 3]]]);
});

test("a call that is huge or nested very deeply gives no alarm", () => {
  const nested = ["(", "{ ", "$(", '"$(', "${a:-", "$((", "[[ ( ", "if ", "! ", "a=(", "<("];
  const calls = nested.map((open) => `git commit; ${open.repeat(20_000)}`);
  assertSorted(
    { when: { run: "git commit" } },
    [],
    [...calls, `git commit ${"a".repeat(200_000)}`],
  );
});

test("scraps of shell in any order neither crash nor hang", () => {
  const scraps =
    `git|;|&&|(|)|{|}|$(|\${|$((|\`|'|"|<<|<<-|<<'E'|\nE\n|<<<|>|2>&1|~|~+|\\|#|if |do | |a=|語|''|99999999999999999999`.split(
      "|",
    );
  const tap = createTap({ checks: [{ rule: "A rule.", when: { run: "npm" } }] });
  let seed = 1;
  const pick = (count) => (seed = (seed * 48_271) % 2_147_483_647) % count;
  for (let round = 0; round < 5_000; round++) {
    const command = Array.from({ length: 2 + pick(9) }, () => scraps[pick(scraps.length)]).join("");
    assert.equal(tap.checkToolCall(bash(command)), null, command);
  }
});

test("a mistake in a check is named", () => {
  for (const [check, cause] of [
    [{}, /checks\.0\.when must be given/],
    [{ when: { run: "a && b" } }, /when\.run must be one command/],
    [{ when: { run: "a", edit: "b" } }, /just one of/],
    [{ when: { edit: "{a" } }, /when\.edit must be a glob/],
    [{ when: { run: "a", text: "(?=b)" } }, /when\.text must be a regular expression/],
    [{ when: { run: "a" }, need: [] }, /checks\.0\.need is not known/],
  ]) {
    assert.throws(() => createTap({ checks: [{ rule: "A rule.", ...check }] }), {
      code: "INVALID_OPTION",
      message: cause,
    });
  }
});
