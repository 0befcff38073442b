// For `node --import`.
import { useSet } from "./sets.mjs";

useSet();
