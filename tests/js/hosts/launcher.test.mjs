import { join } from "node:path";
import { testHookLine } from "../../agents/support/hook-line.mjs";

if (process.platform === "win32") {
  const { ComSpec, SystemRoot } = process.env;
  const powerShell = join(SystemRoot, "System32/WindowsPowerShell/v1.0/powershell.exe");
  testHookLine("cmd", [ComSpec, "/d", "/s", "/c"]);
  testHookLine("Windows PowerShell", [powerShell, "-NoProfile", "-Command"]);
} else {
  testHookLine("sh", ["/bin/sh", "-c"]);
}
