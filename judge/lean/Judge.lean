import Builder
import Checker
import Preparer
import Saver

open Lean Proofgate

/-- `searchPath` lists the folders of compiled modules, the toolchain's own first. -/
unsafe def main (arguments : List String) : IO Unit := do
  let role :: searchPath := arguments | throw (.userError "usage: judge ROLE FOLDER...")
  searchPathRef.set (searchPath.map (⟨·⟩))
  match role with
  | "saver" => Saver.main
  | "preparer" => Preparer.main
  | "builder" => Builder.main
  | "checker" => Checker.main
  | "axioms" => saveToolchainAxioms "axioms.table"
  | _ => throw (.userError s!"unknown role {role}")
  -- Skips freeing the environment and waiting for abandoned tasks.
  IO.Process.exit 0
