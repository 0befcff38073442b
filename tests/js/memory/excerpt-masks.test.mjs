import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";

const { maskSecrets } = await import(new URL("mask.js", import.meta.resolve("shouldertap")));

const PASSWORDS = `Tr0ub4dor&3 hunter42x9 Summer2024! $ecr3tPw P@ssw0rd Pa$$word Welcome1! admin@123
  letmein99 pass1234 Winter_2025 s3cretpw xK9-mP2_qL7 k7(Qx;2]Zw!p9 xkqjzvbwpt 4111111111111111 9f86d081
  123e4567-e89b-12d3-a456-426614174000 ZmFrZS9mYWtl+ZmFr/ZQ== ｈｕｎｔｅｒ４２ｘ９`.split(/\s+/);

test("a password or a key is masked with no cue beside it", () => {
  for (const value of PASSWORDS) {
    for (const say of [
      (it) => `log in with ${it} again`,
      (it) => `Try \`${it}\`.`,
      (it) => `**${it}**, as before`,
      (it) => `さっきの${it}で入って`,
      (it) => `「${it}」を使う`,
    ]) {
      assert.equal(maskSecrets(say(value)), say("[secret]"));
    }
  }
});

test("of a path, a URL or a branch, only the random part is masked", () => {
  for (const [text, masked] of [
    ["logs/run-123e4567-e89b-12d3-a456-426614174000.log", "logs/run-[secret].log"],
    ["https://git.example/shop/commit/394f81f0a1b2", "https://git.example/shop/commit/[secret]"],
    ["revert-394f81f", "revert-[secret]"],
    ["session=Zk3xQ9vLp2Rw", "session=[secret]"],
  ]) {
    assert.equal(maskSecrets(text), masked);
  }
});

test("generated keys are masked whole in every common encoding", () => {
  for (const encoding of ["hex", "base64", "base64url"]) {
    for (let seed = 0; seed < 200; seed++) {
      const key = createHash("sha256").update(`${seed}`).digest(encoding);
      assert.equal(maskSecrets(`use ${key} here`), "use [secret] here", key);
    }
  }
});

test("the words of rules are left alone", () => {
  for (const text of [
    "use design tokens for colours, such as #1a73e8 or #ff6b6b80",
    "os.MkdirAll checkpointIDs --- PASS: TestE2E_BasicWorkflow",
    "never log the API key",
    "the primary key is id, and the cache key is user_id",
    "useEffect utf8 sha256 i18n x86_64 v1.2.3 test:ci a11y k8s e2e oauth2 base64url utf8mb4",
    "Uint8Array toBase64String XMLHttpRequest getElementById s3Client html2canvas i18next log4js",
    "ES2022 ISO8601 time.RFC3339Nano ed25519 Python312 Angular17 PostgreSQL16 sha256sum Use python3!",
    "react@18 actions/checkout@v4 pnpm@9.15.0 $S3_BUCKET cli#172 HEAD~3 C++17 1920x1080 1000000000",
    "gpt-4o-mini claude-3-5-sonnet-20241022 us-east-1 wasm32-unknown-unknown 2024-01-31T10:00:00Z",
    "src/components/v2/DatePicker.test.tsx C:\\Users\\kim\\src feature/ENT-221-add-oauth2-login",
    "kubectl systemctl htpasswd pnpm-lock.yaml tsconfig.json golangci-lint CMakeLists.txt",
    "Datenschutzgrundverordnung Geschichtsschreibung Rechtschreibprüfung Zwischenspeicherzugriff",
    "Node20とPython312を使い、トークンは毎時更新する",
    "Всегда запускай тесты. 提交前先运行测试。",
  ]) {
    assert.equal(maskSecrets(text), text);
  }
});

// Work that grew with the square of this would never end.
test("100 KB of one cue or one shape is answered", () => {
  for (const unit of ["a", "A", "a1", "a-", "$", "key ", "key=$", "mysql ", "密码", "key for "]) {
    const masked = maskSecrets(`${unit.repeat(100_000 / unit.length)}\nTr0ub4dor&3`);
    assert.ok(masked.endsWith("\n[secret]"), unit);
  }
});
