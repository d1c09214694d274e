import { createRequire as createRequireForBundle } from "node:module"; const require = createRequireForBundle(import.meta.url);
import{a}from"./chunk-PHQQKYBT.mjs";import"./chunk-3FCY66IR.mjs";import"./chunk-EKNQNMP3.mjs";import"./chunk-PEHOLWRN.mjs";export{a as formatVerdict};
