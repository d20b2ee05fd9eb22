import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["build", "wasm/dist", "web/dist"]),
  js.configs.recommended,
  {
    files: ["{wasm,web}/src/**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  { files: ["web/*.ts"], extends: [typescript.configs.recommended] },
  {
    // Browser tests hold functions that run in the page.
    files: ["**/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.jest, ...globals.browser } },
  },
  { rules: { eqeqeq: ["error", "smart"], "no-eval": "error", "no-new-func": "error" } },
);
