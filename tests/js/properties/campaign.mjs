// A long run of the same properties: node tests/js/properties/campaign.mjs [STEPS] [FIRST_SEED]
import { checkConversation } from "./run.mjs";

const STEPS_EACH = 100;
const [steps = 1_000_000, first = 1000] = process.argv.slice(2).map(Number);

for (let seed = first; seed < first + steps / STEPS_EACH; seed++) {
  try {
    checkConversation(seed, STEPS_EACH);
  } catch (error) {
    console.error(`Seed ${seed} failed: ${error.message.slice(0, 2000)}`);
    process.exitCode = 1;
  }
}
console.log(`${steps} steps from seed ${first}: ${process.exitCode ? "failures" : "no failure"}`);
