#!/usr/bin/env node
// `check` has a bundle of its own. The code that it shares with other commands lies in twenty chunks, which load slowly.
const bundle = process.argv[2] === "check" ? "check/check-alone.js" : "all-commands.js";
await import(new URL(bundle, import.meta.url).href);
