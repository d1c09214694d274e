import Imports

/-! Writes the snapshot of trusted imports. It is a process of its own, so that its memory is given back. -/
namespace Proofgate.Saver
open Lean

unsafe def main : IO Unit := do
  let imports ← IO.mkRef (none : Option Imports)
  serve fun op request => do
    match op with
    | "import" =>
      unless hasSnapshots do throw (.userError "this Lean has no snapshots")
      imports.set (← IO.ofExcept (← importForElaboration request (leakEnv := false)))
      return .of []
    | "save" =>
      let { env, options, .. } ← required imports
      Snapshot.write { env, options, initializers := modulesWithInitializers env }
        (← request.get String "folder") (.mkSimple (← request.get String "key"))
      return .of []
    | _ => throw (.userError s!"unknown request {op}")

end Proofgate.Saver
