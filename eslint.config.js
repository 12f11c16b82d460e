import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(globalIgnores(["dist", "target", "fuzz/target", ".tools"]), js.configs.recommended, typescript.configs.strict);
