/** node tests/rewrite/recorded.js FILE...: rebuilds the `source` of each line of gzipped JSON. */
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { rebuildAll } from "./rebuild.js";

const cases = process.argv
  .slice(2)
  .flatMap((file) => gunzipSync(readFileSync(file)).toString().trim().split("\n"))
  .map((line) => JSON.parse(line));
const { passed, faults } = rebuildAll(cases);
for (const fault of faults) console.log(fault);
console.log(`${passed} programs were rebuilt and verified, ${faults.length} failed`);
process.exitCode = faults.length > 0 || passed === 0 ? 1 : 0;
