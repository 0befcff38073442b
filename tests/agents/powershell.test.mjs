import { ensurePwsh } from "../../scripts/toolchain.mjs";
import { testHookLine } from "./support/hook-line.mjs";

testHookLine("PowerShell", [ensurePwsh(), "-NoProfile", "-Command"], {
  POWERSHELL_TELEMETRY_OPTOUT: "1",
  POWERSHELL_UPDATECHECK: "Off",
});
